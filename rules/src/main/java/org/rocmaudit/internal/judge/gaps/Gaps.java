package org.rocmaudit.internal.judge.gaps;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.contents.Declaration;
import org.rocmaudit.internal.judge.contents.Inventory;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.demand.RequiredGpus;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.JudgedUnit;
import org.rocmaudit.internal.judge.verdict.ProcessDetails;
import org.rocmaudit.internal.judge.verdict.Units;
import org.rocmaudit.internal.judge.verdict.Verdicts;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * The one place that says which targets a subject lacks: what is required of it, less what its verdicts show. The rules
 * about missing targets pick from these gaps and put them into words; they match no targets themselves.
 */
public final class Gaps {
    private final Subject subject;
    private final Policy policy;
    private final TargetTable table;
    private final SystemView system;
    private final Units units;
    private final Verdicts verdicts;
    private final Inventory inventory;
    private final Declaration declaration;
    private final Set<Node> ownFiles;
    private final Map<RequirementSource, List<Gap>> bySource = new EnumMap<>(RequirementSource.class);
    private @Nullable RequiredGpus required;

    public Gaps(
            Subject subject,
            Policy policy,
            SystemView system,
            Units units,
            Verdicts verdicts,
            Inventory inventory,
            Declaration declaration) {
        this.subject = subject;
        this.policy = policy;
        this.table = policy.table();
        this.system = system;
        this.units = units;
        this.verdicts = verdicts;
        this.inventory = inventory;
        this.declaration = declaration;
        this.ownFiles = new HashSet<>(subject.files());
    }

    /** Worked out only when needed, because that may run rocm-target-arch. */
    public RequiredGpus requiredGpus() {
        if (required == null) {
            List<GpuTarget> unchecked = system.hasEntryPoints()
                    ? DeclaredField.of(subject, policy)
                            .map(DeclaredField::targets)
                            .orElse(List.of())
                    : List.of();
            required = policy.demand().on(subject, units, unchecked);
        }
        return required;
    }

    /** False for a package that may do without GPU code and has none, such as a -dev package beside its library. */
    public boolean mustRun() {
        return requiredGpus().mustUseGpu() || inventory.use().hasCodeToRun();
    }

    public List<Gap> of(RequirementSource source) {
        return bySource.computeIfAbsent(source, this::find);
    }

    private List<Gap> find(RequirementSource source) {
        return switch (source) {
            case RUN -> subject.kind().startsItsOwnProcesses() ? ofRun() : List.of();
            case OVERRIDE -> ofOverrides();
            case FIELD -> ofField();
            case DEFAULT_MODE -> ofDefaultModes();
            case ITSELF -> ofOwnTargets();
            case CALLER -> ofCallers();
        };
    }

    private List<Gap> ofRun() {
        List<Gap> gaps = new ArrayList<>();
        for (GpuTarget target : requiredGpus().gpus()) {
            for (GpuTarget gpu : table.gpusOf(target)) {
                // Other vendors' GPUs get no verdict, so for them it is enough that the code exists.
                boolean hasCode =
                        gpu.isAmd() ? units.use().hasCodeToRun() : Selection.serves(inventory.builtCode(), gpu, table);
                if (mustRun()
                        && !hasCode
                        && units.application().namedInterpreter().isEmpty()) {
                    gaps.add(ofSubject(target, gpu, Cause.NO_GPU_CODE));
                } else if (gpu.isAmd()) {
                    gaps.addAll(gapsIn(verdicts.on(gpu), target, gpu));
                }
            }
        }
        return gaps;
    }

    private List<Gap> ofOverrides() {
        List<Gap> gaps = new ArrayList<>();
        for (GpuEnvironment.GfxOverride override : system.environment().overrides()) {
            GpuTarget target = override.target();
            if (target != null) {
                gaps.addAll(gapsIn(verdicts.whereRuntimeSees(target), target, target));
            }
        }
        return gaps;
    }

    private List<Gap> ofField() {
        List<Gap> gaps = new ArrayList<>();
        for (GpuTarget target : declaration.comparableTargets()) {
            if (!Selection.serves(inventory.code(), target, table)) {
                gaps.add(ofSubject(target, target, Cause.NO_CODE));
            }
            if (target.isAmd()) {
                table.gpusOf(target).forEach(gpu -> gaps.addAll(notBuiltFor(target, gpu, anyUnit -> true)));
            }
        }
        return gaps;
    }

    private List<Gap> ofDefaultModes() {
        List<Gap> gaps = new ArrayList<>();
        for (GpuTarget built : GpuFile.targets(inventory.builtCode())) {
            GpuTarget usual = inDefaultMode(built);
            if (!built.featuresFit(usual)) {
                gaps.addAll(notBuiltFor(
                        built, usual, unit -> isOwn(unit) && unit.builtFor().contains(built)));
            }
        }
        return gaps;
    }

    /** The gaps of the units that have kernels of their own, and in which some file has none for this GPU. */
    private List<Gap> notBuiltFor(GpuTarget target, GpuTarget gpu, Predicate<Unit> isAsked) {
        List<Gap> gaps = new ArrayList<>();
        for (Verdict verdict : verdicts.underIdealRuntime(gpu).verdicts()) {
            Unit unit = verdict.unit();
            boolean mayLackAFile = verdict.chosen() == null || unit.place().isDirectory();
            if (mayLackAFile && unit.source() == KernelSource.OWN && isAsked.test(unit)) {
                for (Obstacle obstacle : verdict.obstacles()) {
                    if (verdict.isOwn(obstacle) && obstacle.cause().isMissingTarget()) {
                        gaps.add(new Gap(unit.place(), unit.label(), target, gpu, obstacle));
                    }
                }
            }
        }
        return gaps;
    }

    private List<Gap> ofOwnTargets() {
        List<Gap> gaps = new ArrayList<>();
        for (Kernels kernels : inventory.ownKernels()) {
            for (GpuTarget target : kernels.targets()) {
                List<Obstacle> obstacles =
                        new ArrayList<>(obstaclesIn(kernels, List.of(target), Cause.SOME_BUNDLES_LACK));
                // Code for an unusual xnack mode asks nothing of the Tensile directory if there is code for the usual
                // one.
                GpuTarget usual = inDefaultMode(target);
                if (target.featuresFit(usual) || !Selection.serves(kernels.code(), usual, table)) {
                    obstacles.addAll(obstaclesInTensile(kernels, table.gpusOf(target)));
                }
                Node file = kernels.file();
                obstacles.forEach(obstacle -> gaps.add(new Gap(file, file.shippedPath(), target, target, obstacle)));
            }
        }
        return gaps;
    }

    private List<Obstacle> obstaclesInTensile(Kernels kernels, List<GpuTarget> gpus) {
        List<Obstacle> obstacles = obstaclesIn(kernels, gpus, Cause.SIDECAR_LACKS);
        // The directory needs an index for only one member of a generic target, but each index needs the files that it
        // names.
        if (obstacles.size() < gpus.size()) {
            obstacles.removeIf(obstacle -> obstacle.detail().parts().isEmpty());
        }
        obstacles.addAll(obstaclesIn(kernels, gpus, Cause.SHARED_FILE_LACKS));
        return obstacles;
    }

    private List<Obstacle> obstaclesIn(Kernels kernels, List<GpuTarget> gpus, Cause cause) {
        List<Obstacle> obstacles = new ArrayList<>();
        for (GpuTarget gpu : gpus) {
            obstacles.addAll(
                    kernels.offer(table.inDefaultMode(gpu), system.runtimes().ideal())
                            .obstacles());
        }
        obstacles.removeIf(obstacle -> obstacle.cause() != cause);
        return obstacles;
    }

    private List<Gap> ofCallers() {
        List<Gap> gaps = new ArrayList<>();
        for (JudgedUnit caller : units.all()) {
            Unit unit = caller.unit();
            if (caller.facts().libraries().isEmpty() || !isOwn(unit)) {
                continue;
            }
            for (GpuTarget target : targetsRequiredBy(caller)) {
                for (GpuTarget gpu : table.gpusOf(target)) {
                    for (Kernels library : caller.facts().libraries()) {
                        library.offer(table.inDefaultMode(gpu), caller.facts().runtime())
                                .obstacles()
                                .forEach(obstacle ->
                                        gaps.add(new Gap(unit.place(), unit.label(), target, gpu, obstacle)));
                    }
                }
            }
        }
        return gaps;
    }

    /**
     * A binary with kernels needs its libraries on the targets that it was built for, and on those that the field declares.
     * A wrapper needs them on the declared targets, unless the field is about other kernels in the same package.
     */
    private List<GpuTarget> targetsRequiredBy(JudgedUnit caller) {
        List<GpuTarget> targets = new ArrayList<>();
        if (caller.unit().source() == KernelSource.OWN) {
            List<DeviceCode> code = caller.facts().code();
            targets.addAll(GpuFile.targets(code));
            if (caller.unit().role() == Role.Single.REQUIRED) {
                declaration.targets().stream()
                        .filter(target -> !Selection.serves(code, target, table))
                        .forEach(targets::add);
            }
        } else if (inventory.kernelSource() != KernelSource.OWN) {
            targets.addAll(declaration.targets());
        }
        return targets.stream()
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .map(GpuTarget::withoutGenericVersion)
                .toList();
    }

    /** The required targets that a rebuild of the package would add. */
    public List<GpuTarget> targetsARebuildAdds() {
        boolean hasKernels = inventory.kernelSource() == KernelSource.OWN;
        return requiredGpus().gpus().stream()
                .filter(target -> hasKernels ? lacksOwnCode(target) : fieldLacks(target))
                .toList();
    }

    private boolean lacksOwnCode(GpuTarget target) {
        if (!target.isAmd()) {
            return !Selection.serves(inventory.builtCode(), target, table);
        }
        return verdictsOn(target).stream().anyMatch(verdict -> verdict.hasOwn(Cause::isMissingTarget));
    }

    /** Rebuilding a wrapper only renews its field. For a package that is known to use no GPU, even that is pointless. */
    private boolean fieldLacks(GpuTarget target) {
        boolean usesNoGpu = inventory.kernelSource() == KernelSource.NONE && verdicts.allWasRead();
        List<DeviceCode> declared = declaration.targets().stream()
                .map(each -> DeviceCode.opaque(each, CodeForm.NATIVE, 0))
                .toList();
        return !usesNoGpu && !declared.isEmpty() && !Selection.serves(declared, table.inDefaultMode(target), table);
    }

    /** Whether kernels for the target are missing or damaged in the subject's own files. */
    boolean ownKernelsFail(GpuTarget target) {
        return verdictsOn(target).stream().anyMatch(verdict -> verdict.hasOwn(Cause::concernsKernels));
    }

    /** Whether they are in its own files, or in a library that it loads. */
    boolean anyKernelsFail(GpuTarget target) {
        return verdictsOn(target).stream()
                .flatMap(verdict -> gapsIn(verdict, target, target).stream())
                .anyMatch(gap -> gap.cause().concernsKernels());
    }

    boolean isShownToRun(GpuTarget target) {
        return verdictsOn(target).stream().allMatch(verdict -> verdict.answer() == Answer.YES);
    }

    public CoverageRow coverage() {
        return new CoverageRow(subject, policy, system, units, inventory, declaration, this);
    }

    /** The kernels that a library can do without, and lacks for a required or declared GPU. */
    public List<OptionalKernels.Lack> inOptionalKernels() {
        List<GpuTarget> wanted = Stream.concat(requiredGpus().gpus().stream(), declaration.targets().stream())
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .flatMap(target -> table.gpusOf(target).stream())
                .distinct()
                .toList();
        return OptionalKernels.lacking(inventory.binaries(), wanted, system);
    }

    /** The files whose code their own runtime loads on no GPU at all. */
    public List<UnloadableCode> onEveryGpu() {
        return UnloadableCode.among(units.all(), knownGpus());
    }

    /** The GPUs of the target table, and any other processor that the subject declares or was built for. */
    public List<GpuTarget> knownGpus() {
        SortedSet<GpuTarget> gpus = new TreeSet<>(table.gpus());
        List<GpuTarget> named = new ArrayList<>(declaration.targets());
        named.addAll(GpuFile.targets(inventory.builtCode()));
        for (GpuTarget target : named) {
            if (target.isAmd() && !target.isAmdSpirv() && !target.isGeneric()) {
                gpus.add(GpuTarget.of(target.processor()));
            }
        }
        return List.copyOf(gpus);
    }

    private List<SubjectVerdict> verdictsOn(GpuTarget target) {
        return table.gpusOf(target).stream().map(verdicts::whereRuntimeSees).toList();
    }

    private static List<Gap> gapsIn(SubjectVerdict whole, GpuTarget target, GpuTarget gpu) {
        List<Gap> gaps = new ArrayList<>();
        for (Verdict verdict : whole.verdicts()) {
            for (Obstacle obstacle : verdict.obstacles()) {
                gaps.add(new Gap(verdict.place(), verdict.unit().label(), target, gpu, obstacle));
            }
        }
        return gaps;
    }

    private Gap ofSubject(GpuTarget target, GpuTarget gpu, Cause cause) {
        return new Gap(
                null, null, target, gpu, new Obstacle(subject.tree().root(), cause, ProcessDetails.Plain.NO_KERNELS));
    }

    private GpuTarget inDefaultMode(GpuTarget target) {
        return table.inDefaultMode(GpuTarget.of(target.processor()));
    }

    /** A system's units include those of the packages installed in it, which are not its own. */
    private boolean isOwn(Unit unit) {
        return ownFiles.contains(unit.place())
                || unit.place().descendants().stream().anyMatch(ownFiles::contains);
    }
}
