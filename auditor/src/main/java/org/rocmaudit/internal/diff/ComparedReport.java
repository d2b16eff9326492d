package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.describe.FindingGroups;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.triage.Baseline;
import org.rocmaudit.internal.model.finding.Finding;

/** One of the two reports, with its subjects by the keys that pair them. */
final class ComparedReport {
    private static final String ANY_OWNER = "*";

    private final Map<String, SubjectReport> subjects = new HashMap<>();
    private final IdentityHashMap<SubjectReport, String> keys = new IdentityHashMap<>();
    private final Map<String, List<ShippedFile>> files = new LinkedHashMap<>();
    private final Baseline findings = new Baseline();

    /** A package pairs with itself, or else with its name under another SONAME. Two lone inputs always pair. */
    ComparedReport(Report report, Report other) {
        boolean lone = Stream.of(report, other).allMatch(each -> each.subjects().size() == 1)
                && (report.archive() == null || other.archive() == null);
        Set<String> inOther =
                other.subjects().stream().map(SubjectReport::identity).collect(Collectors.toSet());
        for (SubjectReport subject : report.subjects()) {
            String key = lone ? "" : subject.identity();
            if (!inOther.contains(key)) {
                key = key.replaceFirst("^(lib.*?[a-z])-?[0-9.]+(t64)?(?=(-[a-z]+)*:)", "$1");
            }
            while (subjects.containsKey(key)) {
                key += " " + subject.name();
            }
            subjects.put(key, subject);
            keys.put(subject, key);
            files.put(key, ShippedFile.in(subject));
            for (FindingReport finding : subject.findingsWithKnown()) {
                findings.add(key, finding.withUnnamed())
                        .add(ANY_OWNER, finding.withUnnamed().filter(each -> each.path() != null));
            }
        }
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

    List<ShippedFile> files(String key) {
        return files.getOrDefault(key, List.of());
    }

    List<ShippedFile> allFiles() {
        return files.values().stream().flatMap(List::stream).toList();
    }

    /** What the other side lacks of one subject's findings. A file takes its findings along to a new owner. */
    List<FindingReport> findingsNotIn(ComparedReport other, String key, boolean mayGrow) {
        List<Finding> own = subject(key).stream()
                .flatMap(subject -> subject.findingsWithKnown().stream())
                .flatMap(FindingReport::byPlace)
                .toList();
        Predicate<Finding> there =
                other.findings.accepts(key, own, mayGrow).or(other.findings.accepts(ANY_OWNER, own, mayGrow));
        return FindingGroups.of(own.stream()
                .flatMap(finding ->
                        Stream.ofNullable(finding.splitBy(there::test).get(false)))
                .toList());
    }
}
