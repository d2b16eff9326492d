package org.rocmaudit.internal.diff;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.describe.FindingGroups;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.triage.Baseline;
import org.rocmaudit.internal.model.finding.Finding;

/** One side of a comparison. Each subject has a key, which its counterpart on the other side has too. */
final class ComparedReport {
    /** A file's findings are also kept under this key, so that they are not new when it moves to another package. */
    private static final String ANY_OWNER = "*";

    private final Map<String, SubjectReport> subjects = new HashMap<>();
    private final Map<String, List<ShippedFile>> files = new LinkedHashMap<>();
    private final Set<String> libraries = new HashSet<>();
    private final Baseline findings = new Baseline();

    /** A package pairs with itself, or else with its name under another SONAME. Two lone inputs always pair. */
    ComparedReport(Report report, Report other) {
        boolean areLoneInputs = report.subjects().size() == 1
                && other.subjects().size() == 1
                && (report.archive() == null || other.archive() == null);
        Set<String> inOther =
                other.subjects().stream().map(SubjectReport::identity).collect(Collectors.toSet());
        for (SubjectReport subject : report.subjects()) {
            String key = areLoneInputs ? "" : subject.identity();
            if (!inOther.contains(key)) {
                // librocblas4:amd64 becomes librocblas:amd64.
                key = key.replaceFirst("^(lib.*?[a-z])-?[0-9.]+(t64)?(?=(-[a-z]+)*:)", "$1");
            }
            while (subjects.containsKey(key)) {
                key += " " + subject.name();
            }
            subjects.put(key, subject);
            files.put(key, ShippedFile.in(subject, key));
            libraries.addAll(libraries(key));
            for (FindingReport finding : subject.findingsWithKnown()) {
                findings.add(key, finding.byPlaceWithUnnamed());
                findings.add(ANY_OWNER, finding.byPlaceWithUnnamed().filter(each -> each.path() != null));
            }
        }
    }

    Set<String> keys() {
        return subjects.keySet();
    }

    @Nullable
    SubjectReport subject(String key) {
        return subjects.get(key);
    }

    List<ShippedFile> files(String key) {
        return files.getOrDefault(key, List.of());
    }

    List<ShippedFile> allFiles() {
        return files.values().stream().flatMap(List::stream).toList();
    }

    List<String> libraries(String key) {
        return files(key).stream()
                .map(ShippedFile::library)
                .filter(Objects::nonNull)
                .toList();
    }

    Set<String> allLibraries() {
        return libraries;
    }

    /** One subject's findings that the other side lacks. Unless {@code mayGrow}, one that is worse here counts too. */
    List<FindingReport> findingsNotIn(ComparedReport other, String key, boolean mayGrow) {
        SubjectReport subject = subjects.get(key);
        if (subject == null) {
            return List.of();
        }
        List<Finding> own = subject.findingsWithKnown().stream()
                .flatMap(FindingReport::byPlace)
                .toList();
        Predicate<Finding> isInOther =
                other.findings.accepts(key, own, mayGrow).or(other.findings.accepts(ANY_OWNER, own, mayGrow));
        return FindingGroups.of(own.stream()
                .map(finding -> finding.splitBy(isInOther::test).get(false))
                .filter(Objects::nonNull)
                .toList());
    }
}
