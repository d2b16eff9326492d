package org.rocmaudit.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.report.json.TargetUsage;

/** What changed between two reports. */
public record Diff(int schema, List<Change> subjects) {

    /** One subject's changes. A version is null on the side that lacks the subject. */
    public record Change(
            String name,
            @Nullable String oldVersion,
            @Nullable String newVersion,
            List<String> gained,
            List<String> lost,
            List<String> lostButServed,
            List<TargetChange> targets,
            List<String> librariesAdded,
            List<String> librariesRemoved,
            List<String> librariesBroken,
            List<FindingReport> findingsAdded,
            List<FindingReport> findingsRemoved) {}

    /** The code for one target on either side; null where a side has none. */
    public record TargetChange(
            String target,
            @Nullable TargetUsage before,
            @Nullable TargetUsage after) {}

    public static Diff between(Report before, Report after) {
        // A library package changes its name with its SONAME, so two lone subjects are always compared.
        boolean lone = before.subjects().size() == 1 && after.subjects().size() == 1;
        Map<String, SubjectReport> old = byIdentity(before, lone);
        Map<String, SubjectReport> current = byIdentity(after, lone);
        SortedSet<String> identities = new TreeSet<>(old.keySet());
        identities.addAll(current.keySet());
        return new Diff(
                Report.SCHEMA,
                identities.stream()
                        .map(key -> change(Optional.ofNullable(old.get(key)), Optional.ofNullable(current.get(key))))
                        .toList());
    }

    private static Map<String, SubjectReport> byIdentity(Report report, boolean lone) {
        Map<String, SubjectReport> subjects = new HashMap<>();
        for (SubjectReport subject : report.subjects()) {
            String key = lone || !subject.isPackage()
                    ? ""
                    : subject.name().replaceFirst("^(lib.*?[a-z])-?[0-9.]+(t64)?$", "$1") + ":"
                            + subject.architecture();
            subjects.put(subjects.containsKey(key) ? key + " " + subject.name() : key, subject);
        }
        return subjects;
    }

    public boolean losesTarget() {
        return subjects.stream().anyMatch(change -> !change.lost().isEmpty());
    }

    private static Change change(Optional<SubjectReport> before, Optional<SubjectReport> after) {
        List<String> lost = onlyIn(before, after, SubjectReport::built, Function.identity());
        Map<String, Coverage> coverage =
                after.map(each -> each.code().coverage()).orElse(Map.of());
        return new Change(
                after.or(() -> before).orElseThrow().name(),
                before.map(each -> requireNonNullElse(each.version(), "")).orElse(null),
                after.map(each -> requireNonNullElse(each.version(), "")).orElse(null),
                onlyIn(after, before, SubjectReport::built, Function.identity()),
                lost,
                lost.stream()
                        .filter(target ->
                                coverage.getOrDefault(target, Coverage.MISSING).runs())
                        .toList(),
                targets(usage(before), usage(after)),
                onlyIn(after, before, Diff::libraries, Function.identity()),
                onlyIn(before, after, Diff::libraries, Function.identity()),
                onlyIn(
                        after,
                        before,
                        each -> each.closure() == null
                                ? List.of()
                                : each.closure().notFound(),
                        Function.<String>identity()),
                onlyIn(after, before, SubjectReport::findings, Diff::key),
                onlyIn(before, after, SubjectReport::findings, Diff::key));
    }

    private static String key(FindingReport finding) {
        return finding.rule() + " " + PosixPath.withoutMinorVersions(finding.context());
    }

    private static <T> List<T> onlyIn(
            Optional<SubjectReport> side,
            Optional<SubjectReport> other,
            Function<SubjectReport, List<T>> items,
            Function<T, ?> key) {
        Set<?> there = other.map(items).orElse(List.of()).stream().map(key).collect(Collectors.toSet());
        return side.map(items).orElse(List.of()).stream()
                .filter(item -> !there.contains(key.apply(item)))
                .toList();
    }

    private static List<String> libraries(SubjectReport subject) {
        SubjectReport.Libraries closure = subject.closure();
        return closure == null
                ? List.of()
                : Stream.of(closure.resolved(), closure.external(), closure.notFound())
                        .flatMap(List::stream)
                        .distinct()
                        .sorted()
                        .toList();
    }

    private static Map<String, TargetUsage> usage(Optional<SubjectReport> subject) {
        return subject.map(SubjectReport::usage).orElse(List.of()).stream()
                .collect(Collectors.toMap(TargetUsage::target, Function.identity(), TargetUsage::plus));
    }

    private static List<TargetChange> targets(Map<String, TargetUsage> before, Map<String, TargetUsage> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .map(target -> new TargetChange(target, before.get(target), after.get(target)))
                .toList();
    }
}
