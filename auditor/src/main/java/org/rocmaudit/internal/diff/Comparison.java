package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.target.TargetNames;
import org.rocmaudit.internal.model.target.TargetTable;

/** Works out what changed from one report to another. An instance compares one subject with its counterpart. */
public final class Comparison {
    private final ComparedReport before;
    private final ComparedReport after;
    private final FilePairs pairs;
    private final TargetTable table;
    private final String key;
    private final @Nullable SubjectReport old;
    private final @Nullable SubjectReport current;

    private Comparison(ComparedReport before, ComparedReport after, FilePairs pairs, TargetTable table, String key) {
        this.before = before;
        this.after = after;
        this.pairs = pairs;
        this.table = table;
        this.key = key;
        this.old = before.subject(key);
        this.current = after.subject(key);
    }

    public static DiffReport between(Report old, Report current, TargetTable table) {
        ComparedReport before = new ComparedReport(old, current);
        ComparedReport after = new ComparedReport(current, old);
        FilePairs pairs = new FilePairs(before, after);
        SortedSet<String> keys = new TreeSet<>(before.keys());
        keys.addAll(after.keys());
        boolean declaredOnly = old.isIndexOnly() || current.isIndexOnly();
        boolean ranSameRules = old.isIndexOnly() == current.isIndexOnly();
        List<DiffReport.Change> changes = new ArrayList<>();
        for (String key : keys) {
            changes.add(new Comparison(before, after, pairs, table, key).change(declaredOnly, ranSameRules));
        }
        return new DiffReport(Report.SCHEMA, declaredOnly, changes, SlimmedCopy.find(before, after, pairs));
    }

    private DiffReport.Change change(boolean declaredOnly, boolean ranSameRules) {
        List<FindingReport> added = ranSameRules ? after.findingsNotIn(before, key, /* mayGrow= */ false) : List.of();
        List<FindingReport> gone = ranSameRules ? before.findingsNotIn(after, key, /* mayGrow= */ true) : List.of();
        return new DiffReport.Change(
                requireNonNullElse(current, old).name(),
                old == null || current == null || old.name().equals(current.name()) ? null : old.name(),
                old == null ? null : requireNonNullElse(old.version(), ""),
                current == null ? null : requireNonNullElse(current.version(), ""),
                declaredOnly ? declaredTargets() : targets(added),
                declaredOnly ? DiffReport.Libraries.UNCHANGED : libraries(),
                runtimes(),
                new DiffReport.Findings(added, gone));
    }

    private DiffReport.Targets declaredTargets() {
        List<String> was = declared(old);
        List<String> is = declared(current);
        return new DiffReport.Targets(
                minus(is, was),
                minus(was, is),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                false,
                List.of(),
                List.of());
    }

    private static List<String> declared(@Nullable SubjectReport subject) {
        List<String> declared =
                subject == null ? List.of() : requireNonNullElse(subject.code().declared(), List.of());
        return declared.stream().map(GpuTarget::processorOf).toList();
    }

    private DiffReport.Targets targets(List<FindingReport> newFindings) {
        List<String> stopped = old == null || old.hasVerdicts() ? stoppedAsAWhole() : stoppedLoading(old);
        List<DiffReport.BinaryChange> binaries = new ArrayList<>();
        before.files(key).forEach(file -> changeOfOldFile(file).ifPresent(binaries::add));
        for (ShippedFile file : after.files(key)) {
            // A file that had no verdict before is named if it is why the subject stopped running.
            List<String> failing = stopped.stream().filter(file::failsOn).toList();
            if (!failing.isEmpty()
                    && pairs.predecessor(file).map(ShippedFile::runsOn).isEmpty()) {
                binaries.add(new DiffReport.BinaryChange(null, file.path(), List.of(), List.of(), failing));
            }
        }
        // A target that moves to another package together with its files is neither lost nor gained.
        List<String> stillBuilt = union(built(current), successors().flatMap(file -> file.built().stream()));
        List<String> alreadyBuilt = union(built(old), predecessors().flatMap(file -> file.built().stream()));
        List<String> lost =
                union(minus(built(old), stillBuilt), binaries.stream().flatMap(each -> each.lost().stream()));
        List<DiffReport.TargetChange> usage = usage();
        return new DiffReport.Targets(
                union(minus(built(current), alreadyBuilt), binaries.stream().flatMap(each -> each.gained().stream())),
                lost,
                lost.stream().filter(this::isServedIndirectly).toList(),
                union(stopped, binaries.stream().flatMap(each -> each.noLongerRunsOn().stream())),
                changedGpus(runsOn(old), runsOn(current), RunsOn::gainedSince),
                lostKernels(usage, newFindings),
                kernelsAreGone(),
                usage,
                binaries);
    }

    private boolean kernelsAreGone() {
        return current != null
                && current.complete()
                && hasOwnKernels(old)
                && !hasOwnKernels(current)
                && successors().noneMatch(file -> !file.built().isEmpty() && hasOwnKernels(file.owner()));
    }

    private static boolean hasOwnKernels(@Nullable SubjectReport subject) {
        KernelSource kernels = subject == null ? null : subject.code().kernels();
        return kernels != null && kernels.isOwn();
    }

    private Stream<ShippedFile> successors() {
        return before.files(key).stream().flatMap(file -> pairs.successor(file).stream());
    }

    private Stream<ShippedFile> predecessors() {
        return after.files(key).stream().flatMap(file -> pairs.predecessor(file).stream());
    }

    private static List<String> built(@Nullable SubjectReport subject) {
        return subject == null ? List.of() : subject.built();
    }

    private static @Nullable RunsOn runsOn(@Nullable SubjectReport subject) {
        return subject != null && subject.hasVerdicts() ? subject.runsOnOrNowhere() : null;
    }

    /** Nothing is lost where a package hands its binaries on, or takes over another's with their limits. */
    private List<String> stoppedAsAWhole() {
        boolean usesNoGpu = current != null && current.verdicts().runsOn() == null;
        if (usesNoGpu && successors().anyMatch(file -> file.runsOn() != null)) {
            return List.of();
        }
        List<ShippedFile> takenOver = current != null && current.isPackage()
                ? predecessors().filter(file -> !file.ownerKey().equals(key)).toList()
                : List.of();
        return changedGpus(runsOn(old), runsOn(current), RunsOn::lostSince).stream()
                .filter(gpu -> takenOver.stream().noneMatch(file -> file.failsOn(gpu)))
                .toList();
    }

    /** A report of release 0.1.0 has no verdicts, but it does show that a library was found which is missing since. */
    private List<String> stoppedLoading(SubjectReport withoutVerdicts) {
        return current == null || libraries().librariesBroken().isEmpty()
                ? List.of()
                : withoutVerdicts.built().stream().filter(current::failsOn).toList();
    }

    /** Only the GPUs of this run's target table count, and only those that the side which runs could support. */
    private List<String> changedGpus(
            @Nullable RunsOn ran, @Nullable RunsOn runs, BiFunction<RunsOn, RunsOn, List<String>> since) {
        if (ran == null || runs == null) {
            return List.of();
        }
        return since.apply(runs, ran).stream()
                .filter(gpu -> table.named(gpu).isPresent())
                .filter(gpu -> hipMaySupport(runs.failsOn(gpu) ? old : current, gpu))
                .toList();
    }

    /** A stored report may say that something runs on a GPU which its HIP is now known never to have supported. */
    private boolean hipMaySupport(@Nullable SubjectReport subject, String gpu) {
        List<Integer> majors = neededHipMajors(subject);
        return majors.isEmpty()
                || majors.stream()
                        .anyMatch(major -> table.runtimes()
                                .anyOfMajor(RuntimePart.HIP, major)
                                .map(release -> release.accepts(gpu))
                                .orElse(true));
    }

    /** HIP, ROCr and comgr work only together, so one of them cannot lose a GPU that another did not support. */
    private boolean anotherPartLacked(ShippedFile runtimeFile, String gpu) {
        for (RuntimePart part : RuntimePart.values()) {
            List<ShippedFile> copies = before.files(key).stream()
                    .filter(file -> LibraryRole.is(part, PosixPath.name(file.path())))
                    .toList();
            if (!copies.isEmpty()
                    && !copies.contains(runtimeFile)
                    && copies.stream().allMatch(copy -> copy.failsOn(gpu))) {
                return true;
            }
        }
        return false;
    }

    private Optional<DiffReport.BinaryChange> changeOfOldFile(ShippedFile file) {
        ShippedFile successor = pairs.successor(file).orElse(null);
        if (successor == null) {
            boolean isRemovedBinary = file.runsOn() != null && current != null && current.hasVerdicts();
            List<String> lost = targetsLostWith(file);
            return lost.isEmpty() && !isRemovedBinary
                    ? Optional.empty()
                    : Optional.of(new DiffReport.BinaryChange(file.path(), null, List.of(), lost, List.of()));
        }
        List<String> gained = minus(successor.built(), file.built());
        List<String> lost = minus(file.built(), successor.built());
        List<String> stopped = changedGpus(file.runsOn(), successor.runsOn(), RunsOn::lostSince);
        if (LibraryRole.isRuntimeOrCompiler(file.path())) {
            stopped = stopped.stream()
                    .filter(gpu -> !anotherPartLacked(file, gpu))
                    .toList();
        }
        return gained.isEmpty() && lost.isEmpty() && stopped.isEmpty()
                ? Optional.empty()
                : Optional.of(new DiffReport.BinaryChange(file.path(), successor.path(), gained, lost, stopped));
    }

    /** gfx90a is lost if libk_gfx90a.so goes and libk_gfx1100.so stays. Tensile's files come and go with tuning. */
    private List<String> targetsLostWith(ShippedFile removed) {
        String pattern = TargetNames.withStars(removed.path());
        List<ShippedFile> siblings = after.files(key).stream()
                .filter(file -> TargetNames.withStars(file.path()).equals(pattern))
                .toList();
        List<String> remaining =
                siblings.stream().flatMap(file -> file.built().stream()).toList();
        boolean isTensile = removed.path().contains(ElfFacts.TENSILE_INDEX);
        return siblings.isEmpty() || isTensile ? List.of() : minus(removed.built(), remaining);
    }

    /** Whether other code, such as generic code, serves a lost target, and each file that had it still has code. */
    private boolean isServedIndirectly(String target) {
        return current != null
                && current.isWholeFor(target)
                && !current.failsOn(target)
                && before.files(key).stream()
                        .filter(file -> file.built().contains(target))
                        .allMatch(file -> pairs.successor(file)
                                .filter(next -> !next.built().isEmpty())
                                .isPresent());
    }

    /** Kernels that go from every target were dropped on purpose, so a target must lose more than another does. */
    private List<String> lostKernels(List<DiffReport.TargetChange> usage, List<FindingReport> newFindings) {
        int bestGain = usage.stream()
                .flatMap(each -> each.kernelsGained().stream())
                .max(Integer::compare)
                .orElse(0);
        List<String> targets = new ArrayList<>();
        for (FindingReport finding : newFindings) {
            if (old != null && finding.rule().equals(RuleIds.KERNEL_MISSING)) {
                targets.addAll(finding.data().targets());
            }
        }
        return union(
                targets,
                usage.stream()
                        .filter(each -> each.kernelsGained().orElse(0) < Math.min(0, bestGain))
                        .map(DiffReport.TargetChange::target));
    }

    private List<DiffReport.TargetChange> usage() {
        Map<String, TargetUsage> was = usageByTarget(old);
        Map<String, TargetUsage> is = usageByTarget(current);
        return union(was.keySet(), is.keySet().stream()).stream()
                .map(target -> new DiffReport.TargetChange(target, was.get(target), is.get(target)))
                .toList();
    }

    private static Map<String, TargetUsage> usageByTarget(@Nullable SubjectReport subject) {
        return subject == null
                ? Map.of()
                : subject.usage().stream().collect(toMap(TargetUsage::target, usage -> usage, TargetUsage::plus));
    }

    private DiffReport.Libraries libraries() {
        SubjectReport.Libraries was = closure(old);
        SubjectReport.Libraries is = closure(current);
        boolean listBinaries = (old == null || old.hasVerdicts()) && (current == null || current.hasVerdicts());
        // A report of release 0.1.0 shows only which of the needed libraries were there.
        List<String> dropped = listBinaries
                ? minus(before.libraries(key), after.allLibraries())
                : was.resolved().stream()
                        .filter(name ->
                                is.external().contains(name) || is.notFound().contains(name))
                        .toList();
        return new DiffReport.Libraries(
                minus(needed(is), needed(was)),
                minus(needed(was), needed(is)),
                minus(is.notFound(), was.notFound()),
                dropped);
    }

    private List<DiffReport.RuntimeChange> runtimes() {
        if (old == null || current == null) {
            return List.of();
        }
        List<DiffReport.RuntimeChange> changes = new ArrayList<>();
        for (RuntimePart part : RuntimePart.values()) {
            List<String> was = shippedReleases(part, old);
            List<String> is = shippedReleases(part, current);
            // Unless both sides ship HIP, its SONAME still tells which major release they need.
            if (part == RuntimePart.HIP && (was.isEmpty() || is.isEmpty())) {
                was = neededHipReleases(old);
                is = neededHipReleases(current);
            }
            if (!was.isEmpty() && !is.isEmpty() && !was.equals(is)) {
                changes.add(new DiffReport.RuntimeChange(part.title(), was, is));
            }
        }
        return changes;
    }

    private static List<String> shippedReleases(RuntimePart part, SubjectReport subject) {
        return subject.release().runtimes().getOrDefault(part.title(), List.of()).stream()
                .sorted()
                .toList();
    }

    private static List<String> neededHipReleases(SubjectReport subject) {
        return neededHipMajors(subject).stream().map(major -> major + ".x").toList();
    }

    private static List<Integer> neededHipMajors(@Nullable SubjectReport subject) {
        return needed(closure(subject)).stream()
                .filter(name -> LibraryRole.is(RuntimePart.HIP, name) && name.matches(".*\\.so\\.[0-9]{1,9}"))
                .map(name -> Integer.valueOf(name.substring(name.lastIndexOf('.') + 1)))
                .distinct()
                .toList();
    }

    private static SubjectReport.Libraries closure(@Nullable SubjectReport subject) {
        return subject == null || subject.closure() == null
                ? new SubjectReport.Libraries(0, List.of(), List.of(), List.of(), List.of(), Map.of())
                : subject.closure();
    }

    private static List<String> needed(SubjectReport.Libraries closure) {
        return Stream.of(closure.resolved(), closure.external(), closure.notFound())
                .flatMap(List::stream)
                .sorted()
                .toList();
    }

    private static List<String> minus(List<String> names, Collection<String> removed) {
        return names.stream().distinct().filter(name -> !removed.contains(name)).toList();
    }

    private static List<String> union(Collection<String> targets, Stream<String> more) {
        return Stream.concat(targets.stream(), more)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }
}
