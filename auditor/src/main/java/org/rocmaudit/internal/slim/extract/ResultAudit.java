package org.rocmaudit.internal.slim.extract;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.describe.Reasons;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.OpenClDriver;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.judge.start.StartFailure;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.write.Destination;
import org.rocmaudit.internal.support.BadInputException;

/** Judges the files that {@code extract} has chosen, and says what would be broken in the result. */
final class ResultAudit {
    private static final Set<String> MACHINE_SPECIFIC_FILES =
            Set.of("/etc/hosts", "/etc/resolv.conf", "/etc/passwd", "/etc/group");

    private final PlacedInput input;
    private final ChosenFiles chosen;
    private final ExtractOptions options;
    /** Judges the chosen files as they are before thinning. */
    private final Judge planned;

    private final List<String> notes;
    private final List<String> faults = new ArrayList<>();
    private boolean lacksGpu;

    /**
     * @param narrowed judges the input with --without and --entry applied
     * @param whole judges the input as it is
     * @param notes gets the remarks for the user
     */
    ResultAudit(
            PlacedInput input,
            ChosenFiles chosen,
            ExtractOptions options,
            Judge narrowed,
            Judge whole,
            List<String> notes) {
        this.input = input;
        this.chosen = chosen;
        this.options = options;
        this.notes = notes;
        planned = judgeResult(Map.of(), whole.audit().policy());
        if (narrowed.system().hasEntryPoints()) {
            noteLimitsOfEntries(narrowed.system());
        }
        audit(narrowed, whole);
        if (faults.isEmpty()) {
            faults.addAll(chosen.faults());
        }
    }

    List<String> faults() {
        return faults;
    }

    /** Whether the only fault is that nothing was built for a GPU of --target. */
    boolean lacksGpu() {
        return lacksGpu;
    }

    /** Throws if thinning or stripping broke a file. */
    void requireNoHarmFrom(Map<Node, FileFacts> rewritten) throws BadInputException {
        if (!rewritten.isEmpty()) {
            Judge written = judgeResult(rewritten, planned.audit().policy());
            List<Regressions.Broken> broken = Regressions.between(planned, written, path -> true, options.gpus());
            if (!broken.isEmpty()) {
                Regressions.Broken first = broken.get(0);
                throw new BadInputException("once rewritten, " + first.path() + " " + first.problem());
            }
        }
    }

    private static boolean isScript(Node file) {
        return !file.facts().interpreterLine().isEmpty();
    }

    /** Notes where following the entry points may take too little, or files that belong to one machine. */
    private void noteLimitsOfEntries(SystemView system) {
        List<Node> started = new ArrayList<>();
        system.loading().entries().forEach(entry -> started.add(entry.file()));
        Node command = planned.audit().startup().program();
        if (command != null) {
            started.add(command);
        }
        List<String> scripts = started.stream()
                .filter(ResultAudit::isScript)
                .map(Node::path)
                .distinct()
                .toList();
        if (!scripts.isEmpty()) {
            notes.add("cannot tell which files these scripts use; add their modules and programs with --keep: "
                    + Words.firstFew(scripts));
        }
        List<String> openers = chosen.matching(OpensTable::opensUnknownLibraries).stream()
                .filter(node -> !system.loader().runTimeNeeds().namedByUser().contains(node))
                .map(Node::name)
                .toList();
        if (!openers.isEmpty()) {
            notes.add(Words.firstFew(openers)
                    + " may open further libraries with dlopen, so try the copy; if it misses a library, add that with --keep, or with --opens "
                    + openers.get(0) + "=GLOB");
        }
        List<Node> machineSpecific = chosen.matching(node -> MACHINE_SPECIFIC_FILES.contains(node.path()));
        if (!machineSpecific.isEmpty() && input.subject().kind() == SubjectKind.ROOTFS) {
            notes.add("the copy includes this system's own " + Words.firstFew(machineSpecific));
        }
    }

    private Judge judgeResult(Map<Node, FileFacts> rewritten, Policy policy) {
        Subject source = input.subject();
        SubjectKind kind = options.prefix() != null && source.kind().isWholeSystem() ? SubjectKind.TREE : source.kind();
        Surroundings surroundings = source.surroundings().with(chosen.asTree(rewritten), kind);
        return Judge.of(Subject.of(source.name(), source.packageInfo(), surroundings, Set.of()), policy);
    }

    private void audit(Judge narrowed, Judge whole) {
        boolean hasEntries = narrowed.system().hasEntryPoints();
        Set<String> paths = chosen.nodes().stream().map(Node::path).collect(Collectors.toSet());
        List<Regressions.Broken> regressions = Regressions.between(whole, planned, paths::contains, options.gpus());
        if (regressions.isEmpty() && input.pruned() != null) {
            // An image is full of scripts that nobody runs, so scripts count only when --entry chose them.
            List<Node> runnable = chosen.matching(node -> node.elf().isPresent() || (hasEntries && isScript(node)));
            regressions =
                    Regressions.ofPrunedFiles(whole.system(), input.subject().tree(), runnable, options.gpus());
        }
        for (Regressions.Broken broken : regressions) {
            String blame =
                    broken.prunedBy().isEmpty() ? "" : " (removed by " + String.join(", ", broken.prunedBy()) + ")";
            faults.add(broken.path() + ": " + broken.problem() + blame);
        }
        // A fault that the input already had is no reason to refuse a whole input, but it is for a named program.
        List<String> inherited = hasEntries ? faults : notes;
        boolean wasStale = whole.audit().closures().detours().stream().anyMatch(ResultAudit::needsLdconfig);
        reviewDetours(paths, wasStale ? inherited : faults);
        if (regressions.isEmpty()) {
            for (String fault : faultsOfInput(narrowed, paths)) {
                inherited.add("the input has this fault already: " + fault);
            }
        }
        StartFailure failure = planned.audit().startup().failure();
        if (failure != null && options.form() == Destination.Form.IMAGE) {
            boolean startedBefore = whole.audit().startup().failure() == null;
            (startedBefore ? faults : notes).add("the image cannot start: " + failure.getMessage());
        }
        boolean isOtherwiseSound = faults.isEmpty();
        for (GpuTarget gpu : options.gpus()) {
            SortedSet<String> lacking = binariesLacking(narrowed.on(gpu), paths);
            if (isOtherwiseSound && !isServed(gpu)) {
                faults.add("nothing in the result has code for " + gpu.processor());
            } else if (isOtherwiseSound && isServedOnlyByRuntime(gpu)) {
                faults.add("none of the kernels are built for " + gpu.processor());
            }
            if (!lacking.isEmpty()) {
                (faults.isEmpty() ? notes : faults)
                        .add("not built for " + gpu.processor() + ": " + String.join(", ", lacking));
            }
        }
        lacksGpu = isOtherwiseSound && !faults.isEmpty();
    }

    /** A set-aside alternative is not meant for this GPU, but an optional library is one that the user may miss. */
    private static SortedSet<String> binariesLacking(SubjectVerdict onGpu, Set<String> paths) {
        return onGpu.all().stream()
                .filter(verdict -> verdict.unit().use() == GpuUse.KERNELS && verdict.hasOwn(Cause::isMissingTarget))
                .filter(verdict -> onGpu.verdicts().contains(verdict) || isOptionalLibrary(verdict.unit()))
                .filter(verdict -> paths.contains(verdict.place().path()))
                .map(verdict -> verdict.unit().label())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static boolean isOptionalLibrary(Unit unit) {
        return unit.role() == Role.Single.OPTIONAL
                && unit.source() == KernelSource.OWN
                && unit.place().elf().isPresent();
    }

    /** An unknown answer passes, as the kernels may be in a library that was not supplied. So does a bare runtime. */
    private boolean isServed(GpuTarget gpu) {
        SubjectVerdict onGpu = planned.on(gpu);
        boolean isBareRuntime = planned.audit().inventory().use() == GpuUse.RUNTIME;
        for (Verdict verdict : onGpu.verdicts()) {
            GpuUse use = verdict.unit().use();
            boolean counts = use == GpuUse.KERNELS || (isBareRuntime && use.hasCodeToRun());
            if (counts && !verdict.hasOwn(Cause::isMissingTarget)) {
                return true;
            }
        }
        return onGpu.answer() == Answer.UNKNOWN;
    }

    /** Whether there are precompiled kernels, and none for this GPU. A wrapper or a caller of hipRTC lacks no GPU. */
    private boolean isServedOnlyByRuntime(GpuTarget gpu) {
        List<Verdict> precompiled = planned.on(gpu).verdicts().stream()
                .filter(verdict -> verdict.unit().use() == GpuUse.KERNELS)
                .filter(verdict ->
                        verdict.unit().source() == KernelSource.OWN || verdict.hasOwn(Cause::concernsKernels))
                .toList();
        return !precompiled.isEmpty()
                && precompiled.stream().allMatch(verdict -> verdict.hasOwn(Cause::concernsKernels));
    }

    private static boolean needsLdconfig(ClosureReview.Detour detour) {
        return detour.found().via() == Via.STALE_CACHE;
    }

    /** Reports fragile library lookups: nobody runs ldconfig in the result, and a prefix is often moved. */
    private void reviewDetours(Set<String> paths, List<String> ldconfigMessages) {
        SortedSet<String> unmovable = new TreeSet<>();
        for (ClosureReview.Detour detour : planned.audit().closures().detours()) {
            Node owner = detour.found().owner();
            if (needsLdconfig(detour)) {
                ldconfigMessages.add(
                        detour.name()
                                + " is not in the input's ld.so.cache, so it would be found only after ldconfig has run; run ldconfig in the input first");
            } else if (options.prefix() != null
                    && owner != null
                    && paths.contains(owner.path())
                    && paths.contains(detour.found().file().path())) {
                unmovable.add(owner.path());
            }
        }
        if (!unmovable.isEmpty()) {
            notes.add("these find libraries by an absolute path, so the prefix may not work elsewhere: "
                    + Words.firstFew(unmovable));
        }
    }

    private Set<String> faultsOfInput(Judge judge, Set<String> paths) {
        Set<String> lines = new LinkedHashSet<>();
        for (ClosureReview.Failure failure : judge.audit().closures().failures()) {
            if (paths.contains(failure.place().path())) {
                lines.add(failure.place().shippedPath() + ": " + failure.fault().describe());
            }
        }
        for (OpenClDriver driver : judge.system().loading().missingDrivers()) {
            lines.add(driver.icdFile() + ": " + driver.name() + " not found");
        }
        for (GpuTarget gpu : options.gpus()) {
            for (Verdict verdict : judge.on(gpu).verdicts()) {
                Node place = verdict.place();
                if (verdict.answer().fails() && paths.contains(place.path())) {
                    lines.add(place.shippedPath() + " does not run on " + gpu.processor() + ": " + Reasons.of(verdict));
                    break;
                }
            }
        }
        return lines;
    }
}
