package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;
import org.rocmaudit.internal.model.target.TargetTable;

/** Works out what changed from one report to another. */
public final class Comparison {
    private final ComparedReport before;
    private final ComparedReport after;
    private final TargetTable table;
    private final FilePairs pairs;
    private final Set<String> librariesAfter;

    private Comparison(Report old, Report current, TargetTable table) {
        this.before = new ComparedReport(old, current);
        this.after = new ComparedReport(current, old);
        this.table = table;
        pairs = new FilePairs(before, after);
        librariesAfter = after.allFiles().stream()
                .flatMap(file -> file.library().stream())
                .collect(Collectors.toSet());
    }

    public static DiffReport between(Report old, Report current, TargetTable table) {
        Comparison comparison = new Comparison(old, current, table);
        SortedSet<String> keys = new TreeSet<>(comparison.before.keys());
        keys.addAll(comparison.after.keys());
        boolean declaredOnly = old.isIndexOnly() || current.isIndexOnly();
        boolean sameRules = old.isIndexOnly() == current.isIndexOnly();
        return new DiffReport(
                Report.SCHEMA,
                declaredOnly,
                keys.stream()
                        .map(key -> comparison.change(key, declaredOnly, sameRules))
                        .toList());
    }

    private DiffReport.Change change(String key, boolean declaredOnly, boolean sameRules) {
        Optional<SubjectReport> old = before.subject(key);
        Optional<SubjectReport> current = after.subject(key);
        return new DiffReport.Change(
                current.or(() -> old).orElseThrow().name(),
                old.map(each -> requireNonNullElse(each.version(), "")).orElse(null),
                current.map(each -> requireNonNullElse(each.version(), "")).orElse(null),
                declaredOnly ? declared(old, current) : targets(key),
                declaredOnly ? new DiffReport.Libraries(List.of(), List.of(), List.of(), List.of()) : libraries(key),
                sameRules
                        ? new DiffReport.Findings(
                                after.findingsNotIn(before, key, false), before.findingsNotIn(after, key, true))
                        : new DiffReport.Findings(List.of(), List.of()));
    }

    private static DiffReport.Targets declared(Optional<SubjectReport> old, Optional<SubjectReport> current) {
        Function<Optional<SubjectReport>, List<String>> processors =
                side -> side.map(each -> each.code().declared()).orElse(List.of()).stream()
                        .map(GpuTarget::processorOf)
                        .toList();
        List<String> was = processors.apply(old);
        List<String> is = processors.apply(current);
        return new DiffReport.Targets(
                minus(is, was), minus(was, is), List.of(), List.of(), List.of(), List.of(), List.of(), List.of());
    }

    private DiffReport.Targets targets(String key) {
        Optional<SubjectReport> old = before.subject(key);
        Optional<SubjectReport> current = after.subject(key);
        Optional<RunsOn> ran = old.flatMap(Comparison::runsOn);
        Optional<RunsOn> runs = current.flatMap(Comparison::runsOn);
        List<String> asAWhole =
                old.filter(each -> each.verdicts().binaries() == null).isPresent()
                        ? stoppedLoading(key)
                        : stoppedAsAWhole(key, ran, runs);
        List<DiffReport.BinaryChange> binaries = Stream.concat(
                        before.files(key).stream().flatMap(file -> binary(file).stream()),
                        after.files(key).stream().flatMap(file -> newcomer(file, asAWhole).stream()))
                .toList();
        List<String> lost = union(
                onlyIn(old, current, before.files(key), pairs::successor),
                binaries.stream().flatMap(each -> each.lost().stream()));
        List<String> gained = union(
                onlyIn(current, old, after.files(key), pairs::predecessor),
                binaries.stream().flatMap(each -> each.gained().stream()));
        List<String> stopped = union(asAWhole, binaries.stream().flatMap(each -> each.noLongerRunsOn().stream()));
        List<String> served =
                lost.stream().filter(target -> isServedIndirectly(key, target)).toList();
        List<DiffReport.TargetChange> usage = usage(old, current);
        return new DiffReport.Targets(
                gained,
                lost,
                served,
                stopped,
                started(ran, runs),
                union(withFewerKernels(usage), newlyLackingKernels(key)),
                usage,
                binaries);
    }

    /** Kernels that go from every target were dropped on purpose. */
    private static List<String> withFewerKernels(List<DiffReport.TargetChange> usage) {
        int best = usage.stream()
                .flatMap(each -> each.kernelsGained().stream())
                .max(Integer::compare)
                .orElse(0);
        return usage.stream()
                .filter(each -> each.kernelsGained().orElse(0) < Math.min(0, best))
                .map(DiffReport.TargetChange::target)
                .toList();
    }

    private Stream<String> newlyLackingKernels(String key) {
        return after.findingsNotIn(before, key, false).stream()
                .filter(finding -> finding.rule().equals(RuleIds.KERNEL_MISSING)
                        && before.subject(key).isPresent())
                .flatMap(finding -> finding.data().targets().stream())
                .map(Object::toString);
    }

    /** What uses no GPU runs on none. */
    private static Optional<RunsOn> runsOn(SubjectReport subject) {
        return subject.verdicts().binaries() == null
                ? Optional.empty()
                : Optional.of(requireNonNullElse(subject.verdicts().runsOn(), RunsOn.NOWHERE));
    }

    private boolean isServedIndirectly(String key, String target) {
        List<ShippedFile> losers = before.files(key).stream()
                .filter(file -> file.built().contains(target))
                .toList();
        return after.subject(key)
                        .filter(each -> each.code()
                                        .coverage()
                                        .getOrDefault(target, Coverage.MISSING)
                                        .isWhole()
                                && !each.failsOn(target))
                        .isPresent()
                && losers.stream()
                        .allMatch(file -> pairs.successor(file)
                                .filter(next -> !next.built().isEmpty())
                                .isPresent());
    }

    /** A report of release 0.1.0 has no verdicts, but it does show that a library was found. */
    private List<String> stoppedLoading(String key) {
        SubjectReport old = before.subject(key).orElseThrow();
        return libraries(key).librariesBroken().isEmpty()
                ? List.of()
                : old.built().stream()
                        .filter(target -> after.subject(key)
                                .filter(each -> each.failsOn(target))
                                .isPresent())
                        .toList();
    }

    private Optional<DiffReport.BinaryChange> newcomer(ShippedFile file, List<String> stopped) {
        List<String> failing = stopped.stream()
                .filter(gpu -> file.runsOn().filter(runs -> runs.failsOn(gpu)).isPresent())
                .toList();
        return failing.isEmpty()
                        || pairs.predecessor(file).flatMap(ShippedFile::runsOn).isPresent()
                ? Optional.empty()
                : Optional.of(new DiffReport.BinaryChange(null, file.path(), List.of(), List.of(), failing));
    }

    /** A per-target file that goes while its fellows stay takes its target along. Tensile's own come and go with tuning. */
    private List<String> lostWith(ShippedFile gone) {
        List<ShippedFile> fellows = after.files(before.keyOf(gone.owner())).stream()
                .filter(file -> TargetNames.withStars(file.path()).equals(TargetNames.withStars(gone.path())))
                .toList();
        return fellows.isEmpty() || gone.path().contains(ElfFacts.TENSILE_INDEX)
                ? List.of()
                : minus(gone.built(), union(List.of(), fellows.stream().flatMap(file -> file.built().stream())));
    }

    /** The targets of one side that neither the other has, nor the files that went to another package. */
    private static List<String> onlyIn(
            Optional<SubjectReport> side,
            Optional<SubjectReport> other,
            List<ShippedFile> files,
            Function<ShippedFile, Optional<ShippedFile>> counterpart) {
        List<String> kept = union(
                other.map(SubjectReport::built).orElse(List.of()),
                files.stream()
                        .flatMap(file -> counterpart.apply(file).stream())
                        .flatMap(file -> file.built().stream()));
        return minus(side.map(SubjectReport::built).orElse(List.of()), kept);
    }

    private Optional<DiffReport.BinaryChange> binary(ShippedFile old) {
        ShippedFile current = pairs.successor(old).orElse(null);
        if (current == null) {
            boolean listsBinaries = after.subject(before.keyOf(old.owner()))
                    .filter(each -> each.verdicts().binaries() != null)
                    .isPresent();
            List<String> lost = lostWith(old);
            return lost.isEmpty() && !(listsBinaries && old.runsOn().isPresent())
                    ? Optional.empty()
                    : Optional.of(new DiffReport.BinaryChange(old.path(), null, List.of(), lost, List.of()));
        }
        List<String> gained = minus(current.built(), old.built());
        List<String> lost = minus(old.built(), current.built());
        List<String> stopped = stopped(old.runsOn(), current.runsOn());
        return gained.isEmpty() && lost.isEmpty() && stopped.isEmpty()
                ? Optional.empty()
                : Optional.of(new DiffReport.BinaryChange(old.path(), current.path(), gained, lost, stopped));
    }

    /** Nothing is lost where a package hands its binaries on, or takes over another's with their limits. */
    private List<String> stoppedAsAWhole(String key, Optional<RunsOn> ran, Optional<RunsOn> runs) {
        List<RunsOn> takenOver = after.files(key).stream()
                .filter(file -> file.owner().isPackage())
                .flatMap(file -> pairs.predecessor(file).stream())
                .filter(file -> !before.keyOf(file.owner()).equals(key))
                .flatMap(file -> file.runsOn().stream())
                .toList();
        boolean handedOn = after.subject(key)
                        .filter(each -> each.verdicts().runsOn() == null)
                        .isPresent()
                && before.files(key).stream()
                        .anyMatch(file -> pairs.successor(file)
                                .flatMap(ShippedFile::runsOn)
                                .isPresent());
        return stopped(ran, handedOn ? Optional.empty() : runs).stream()
                .filter(gpu -> takenOver.stream().noneMatch(each -> each.failsOn(gpu)))
                .toList();
    }

    private List<String> stopped(Optional<RunsOn> old, Optional<RunsOn> current) {
        return old.isPresent() && current.isPresent() ? known(current.get().lostSince(old.get())) : List.of();
    }

    private List<String> started(Optional<RunsOn> old, Optional<RunsOn> current) {
        return old.isPresent() && current.isPresent() ? known(current.get().gainedSince(old.get())) : List.of();
    }

    private List<String> known(List<String> gpus) {
        return gpus.stream().filter(gpu -> table.named(gpu).isPresent()).toList();
    }

    private DiffReport.Libraries libraries(String key) {
        SubjectReport.Libraries none =
                new SubjectReport.Libraries(0, List.of(), List.of(), List.of(), List.of(), Map.of());
        SubjectReport.Libraries old =
                before.subject(key).map(SubjectReport::closure).orElse(none);
        SubjectReport.Libraries current =
                after.subject(key).map(SubjectReport::closure).orElse(none);
        boolean bothListBinaries = Stream.concat(before.subject(key).stream(), after.subject(key).stream())
                .allMatch(each -> each.verdicts().binaries() != null);
        // A report of release 0.1.0 shows only which of the needed libraries were there.
        List<String> dropped = bothListBinaries
                ? minus(
                        before.files(key).stream()
                                .flatMap(file -> file.library().stream())
                                .toList(),
                        librariesAfter)
                : old.resolved().stream()
                        .filter(name -> current.external().contains(name)
                                || current.notFound().contains(name))
                        .toList();
        return new DiffReport.Libraries(
                minus(needed(current), needed(old)),
                minus(needed(old), needed(current)),
                minus(current.notFound(), old.notFound()),
                dropped);
    }

    private static List<String> needed(SubjectReport.Libraries closure) {
        return Stream.of(closure.resolved(), closure.external(), closure.notFound())
                .flatMap(List::stream)
                .sorted()
                .toList();
    }

    private static List<DiffReport.TargetChange> usage(Optional<SubjectReport> old, Optional<SubjectReport> current) {
        Function<Optional<SubjectReport>, Map<String, TargetUsage>> byTarget =
                side -> side.map(SubjectReport::usage).orElse(List.of()).stream()
                        .collect(Collectors.toMap(TargetUsage::target, Function.identity(), TargetUsage::plus));
        Map<String, TargetUsage> was = byTarget.apply(old);
        Map<String, TargetUsage> is = byTarget.apply(current);
        return union(was.keySet(), is.keySet().stream()).stream()
                .map(target -> new DiffReport.TargetChange(target, was.get(target), is.get(target)))
                .toList();
    }

    private static List<String> minus(List<String> all, Collection<String> some) {
        Set<String> left = new LinkedHashSet<>(all);
        left.removeIf(some::contains);
        return List.copyOf(left);
    }

    private static List<String> union(Collection<String> targets, Stream<String> more) {
        return Stream.concat(targets.stream(), more)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }
}
