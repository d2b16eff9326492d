package org.rocmaudit.internal.report.diff;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.triage.Baseline;
import org.rocmaudit.internal.report.FindingGroups;
import org.rocmaudit.internal.report.SavedFindings;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;

/** One of the two reports, with its subjects by the keys that pair them. */
final class Side {
    private static final String ANY_OWNER = "*";

    private final Report report;
    private final Map<String, SubjectReport> subjects = new HashMap<>();
    private final IdentityHashMap<SubjectReport, String> keys = new IdentityHashMap<>();
    private final Map<String, List<Shipped>> files = new LinkedHashMap<>();
    private final Baseline findings;

    /** A library package changes its name with its SONAME, so that is left out, and two lone subjects always pair. */
    Side(Report report, boolean lone) {
        this.report = report;
        List<Baseline.Listed> listed = new ArrayList<>();
        for (SubjectReport subject : report.subjects()) {
            String key = lone || !subject.isPackage()
                    ? ""
                    : subject.name().replaceFirst("^(lib.*?[a-z])-?[0-9.]+(t64)?$", "$1") + ":"
                            + subject.architecture();
            while (subjects.containsKey(key)) {
                key += " " + subject.name();
            }
            subjects.put(key, subject);
            keys.put(subject, key);
            files.put(key, Shipped.in(subject));
            listed.addAll(listed(subject));
        }
        findings = new Baseline(listed);
    }

    /** A finding about a file is known by its path, whoever owns that; any other by its subject. */
    private List<Baseline.Listed> listed(SubjectReport subject) {
        return SavedFindings.of(subject, report).stream()
                .flatMap(each -> Stream.of(each.under(keyOf(subject)), each.under(ANY_OWNER)))
                .toList();
    }

    Set<String> keys() {
        return subjects.keySet();
    }

    String keyOf(SubjectReport subject) {
        return requireNonNull(keys.get(subject));
    }

    Optional<SubjectReport> subject(String key) {
        return Optional.ofNullable(subjects.get(key));
    }

    List<Shipped> files(String key) {
        return files.getOrDefault(key, List.of());
    }

    List<Shipped> allFiles() {
        return files.values().stream().flatMap(List::stream).toList();
    }

    /** The findings of one subject, in those places where the other side lacks them. */
    List<FindingReport> findingsNotIn(Side other, String key) {
        List<FindingReport> result = new ArrayList<>();
        for (FindingReport finding :
                subject(key).map(SubjectReport::findingsWithKnown).orElse(List.of())) {
            List<Finding> places = SavedFindings.byPlace(finding);
            Set<Finding> covered = other.findings.covered(finding.path() == null ? key : ANY_OWNER, places);
            List<Finding> rest =
                    places.stream().filter(place -> !covered.contains(place)).toList();
            if (covered.isEmpty() && !isReworded(finding, other, key)) {
                result.add(finding);
            } else if (!covered.isEmpty()) {
                result.addAll(FindingGroups.of(rest));
            }
        }
        return result;
    }

    /** Whether a finding of release 0.1.0 lives on in the other side under today's wording. */
    private boolean isReworded(FindingReport finding, Side other, String key) {
        if (finding.places() != null) {
            return false;
        }
        Baseline alone = new Baseline(List.of(
                SavedFindings.of(finding, subject(key).orElseThrow(), report).under(key)));
        return other.subject(key).stream()
                .flatMap(subject -> subject.findingsWithKnown().stream())
                .anyMatch(current ->
                        !alone.covered(key, SavedFindings.byPlace(current)).isEmpty());
    }
}
