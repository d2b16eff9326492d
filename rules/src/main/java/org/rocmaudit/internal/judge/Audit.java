package org.rocmaudit.internal.judge;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.judge.demand.Demand;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.Gaps;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.KpackLink;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.verdict.Units;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/** One subject as judged. Rules and reports derive everything from it. */
public final class Audit {
    private final Subject subject;
    private final Policy policy;
    private final SystemView system;
    private final List<GpuFile> gpuFiles;
    private final List<DeviceCode> code;
    private final List<DeviceCode> builtCode;
    private final @Nullable DeclaredField field;
    private final ClosureReview closures;
    private final Units units;
    private final KernelSource kernelSource;
    private final List<Node> unreadable;
    private final List<Audit> installed;
    private final Map<GpuTarget, SubjectVerdict> rulings = new HashMap<>();
    private final Map<Gap.RequirementSource, List<Gap>> gaps = new HashMap<>();
    private Demand.@Nullable RequiredGpus requiredGpus;

    public Audit(Subject subject, Policy policy) {
        this(subject, policy, new SystemView(subject.surroundings(), policy.table(), policy.host(), List.of()));
    }

    Audit(Subject subject, Policy policy, SystemView system) {
        this.subject = subject;
        this.policy = policy;
        this.system = system;
        gpuFiles = subject.files().stream()
                .flatMap(file -> system.gpuFile(file).stream())
                .toList();
        List<DeviceCode> labelled = covered(gpuFiles.stream().map(GpuFile::builtCode), policy);
        code = GpuFile.withoutHollow(covered(gpuFiles.stream().map(GpuFile::code), policy));
        builtCode = GpuFile.withoutHollow(labelled);
        PackageInfo control = subject.packageInfo();
        field = control == null
                        || control.purpose() == PackageInfo.Purpose.DEBUG_SYMBOLS
                        || !system.loading().entries().isEmpty()
                ? null
                : DeclaredField.of(control, policy).orElse(null);
        closures = new ClosureReview(subject, system.loader(), system.loading());
        units = new Units(subject, system);
        kernelSource = KernelSource.of(subject.files(), code, labelled, units.all());
        unreadable = Stream.concat(
                        subject.files().stream().filter(Node::isUnreadable), neededButUnreadable(closures, system))
                .toList();
        installed = subject.installed().stream()
                .map(each -> new Audit(each, policy, system))
                .toList();
    }

    private static List<DeviceCode> covered(Stream<List<DeviceCode>> lists, Policy policy) {
        return lists.flatMap(List::stream)
                .filter(each -> policy.covers(each.target()))
                .toList();
    }

    /** Context counts as input once an answer needs it. */
    private static Stream<Node> neededButUnreadable(ClosureReview closures, SystemView system) {
        if (system.unreadable().isEmpty()) {
            return Stream.empty();
        }
        Set<Node> needed = new HashSet<>();
        for (Loading loading : closures.loadings()) {
            needed.addAll(loading.unreadable());
            Closure closure = system.loader()
                    .closureAtRunTime(loading.binary(), loading.root().path());
            closure.misses().stream()
                    .flatMap(miss -> system.loader().unreadableFor(miss).stream())
                    .forEach(needed::add);
            Stream.concat(Stream.of(loading.root()), loading.gpu().libraries().stream())
                    .forEach(library -> needed.addAll(system.sidecarFiles(library)));
            loading.gpu()
                    .optional()
                    .forEach(library -> system.kernels(library)
                            .ifPresent(
                                    kernels -> needed.addAll(kernels.sidecars().files())));
        }
        return system.unreadable().stream().filter(file -> !file.origin().judged() && needed.contains(file));
    }

    /** Whether it runs on this GPU, as its own environment has the runtime see that. */
    public SubjectVerdict on(GpuTarget gpu) {
        return on(system.environment().see(Device.named(gpu)));
    }

    public SubjectVerdict on(GpuEnvironment.EffectiveGpu gpu) {
        return gpu.fault() == null && gpu.forcesSpirv() == system.environment().forcesSpirv()
                ? asSeen(gpu.seen())
                : units.on(gpu, isCompleteWithInstalled());
    }

    /** Whether it runs where the runtime sees this target, whatever the environment says. */
    public SubjectVerdict asSeen(GpuTarget target) {
        return rulings.computeIfAbsent(
                table().inDefaultMode(target),
                gpu -> units.on(
                        new GpuEnvironment.EffectiveGpu(
                                gpu, null, system.environment().forcesSpirv(), List.of()),
                        isCompleteWithInstalled()));
    }

    public List<Gap> gaps(Gap.RequirementSource asker) {
        return gaps.computeIfAbsent(asker, key -> Gaps.of(this, asker));
    }

    /** Worked out only when needed, as that may run the tool that lists a build's targets. */
    public Demand.RequiredGpus requiredGpus() {
        if (requiredGpus == null) {
            Optional<PackageInfo> unchecked =
                    Optional.ofNullable(subject.packageInfo()).filter(any -> isLimited());
            requiredGpus = policy.demand()
                    .on(
                            subject,
                            units,
                            unchecked
                                    .flatMap(control -> DeclaredField.of(control, policy))
                                    .map(DeclaredField::targets)
                                    .orElse(List.of()));
        }
        return requiredGpus;
    }

    /** What its source package says of it. That speaks of a whole package, so not of entry points. */
    public Optional<SourceBuildSpec> buildSpec() {
        return isLimited()
                        || (subject.packageInfo() != null
                                && subject.packageInfo().purpose() == PackageInfo.Purpose.DEBUG_SYMBOLS)
                ? Optional.empty()
                : policy.demand().buildSpecFor(subject);
    }

    /** Code for another vendor counts only where the audited field speaks of it. */
    public GpuUse use() {
        return builtCode.stream().allMatch(each -> each.target().isAmd()) ? units.use() : GpuUse.KERNELS;
    }

    public boolean mustUseGpu() {
        return requiredGpus().mustUseGpu() || use().hasCodeToRun();
    }

    /** Whether it declares targets and has nothing to show for them. */
    public boolean isEmptyPromise() {
        return !declared().isEmpty() && kernelSource == KernelSource.NONE && !isDevelopmentPackage();
    }

    /** The GPUs of the table, and any other processor that the subject names. */
    public List<GpuTarget> gpus() {
        Stream<GpuTarget> named = Stream.concat(declared().stream(), GpuFile.targets(builtCode).stream())
                .filter(target -> target.isAmd() && !target.isAmdSpirv() && !target.isGeneric())
                .map(target -> GpuTarget.of(target.processor()));
        return Stream.concat(table().gpus().stream(), named).distinct().sorted().toList();
    }

    /** The processors on which all of it is shown to run. */
    public List<String> running() {
        return gpus().stream()
                .filter(gpu -> on(gpu).answer() == Answer.YES)
                .map(GpuTarget::processor)
                .toList();
    }

    public Units units() {
        return units;
    }

    /** Its own files that could not be read, and those of its context that it needs. */
    public List<Node> unreadable() {
        return unreadable;
    }

    public boolean isComplete() {
        return subject.wasRead() && unreadable.isEmpty();
    }

    public boolean isCompleteWithInstalled() {
        return isComplete() && installed.stream().allMatch(Audit::isComplete);
    }

    /** Whether only some entry points are judged. The field speaks of a whole package, so it is then left alone. */
    public boolean isLimited() {
        return !system.loading().entries().isEmpty();
    }

    /** The audits of the packages installed in this system. */
    public List<Audit> installed() {
        return installed;
    }

    public List<Audit> withInstalled() {
        return Stream.concat(Stream.of(this), installed.stream()).toList();
    }

    public Subject subject() {
        return subject;
    }

    public Policy policy() {
        return policy;
    }

    public TargetTable table() {
        return policy.table();
    }

    public Assumptions assumptions() {
        return system.assumptions();
    }

    public SystemView system() {
        return system;
    }

    public ClosureReview closures() {
        return closures;
    }

    public List<GpuFile> gpuFiles() {
        return gpuFiles;
    }

    /** Its dynamically linked programs and libraries. */
    public List<Node> binaries() {
        return subject.files().stream()
                .filter(file -> file.elf().filter(ElfFacts::isLoadable).isPresent())
                .toList();
    }

    /** The libraries of this role that its binaries link. */
    public List<String> linked(LibraryRole role) {
        return KernelSource.linked(subject.files(), role).distinct().sorted().toList();
    }

    /** The kernels of its binaries. A program may load a library by another path, which then looks for them from there. */
    public List<Kernels> ownKernels() {
        Function<Node, Optional<Kernels>> usual =
                file -> isLimited() && KernelFiles.usesTensile(file) ? Optional.empty() : system.kernels(file);
        Stream<Kernels> byOtherPaths = units.all().stream()
                .filter(any -> subject.kind() != SubjectKind.INSTALLED_PACKAGE)
                .flatMap(unit -> unit.kernels().stream())
                .filter(kernels -> kernels.file().origin().judged()
                        && KernelFiles.usesTensile(kernels.file())
                        && !usual.apply(kernels.file()).equals(Optional.of(kernels)));
        Stream<Node> files = Stream.concat(
                binaries().stream(),
                gpuFiles.stream().filter(GpuFile::isHostBinary).map(GpuFile::node));
        return Stream.concat(files.flatMap(file -> usual.apply(file).stream()), byOtherPaths)
                .distinct()
                .toList();
    }

    public List<KpackLink> kpackLinks() {
        return subject.files().stream()
                .flatMap(file -> system.kpack(file).stream())
                .toList();
    }

    /** All its code that the field speaks of, embedded objects included. */
    public List<DeviceCode> code() {
        return code;
    }

    public List<DeviceCode> builtCode() {
        return builtCode;
    }

    public List<String> builtProcessors() {
        return GpuFile.processors(builtCode);
    }

    /** Debug-symbol packages merely inherit the field, so they have none here. */
    public Optional<DeclaredField> field() {
        return Optional.ofNullable(field);
    }

    public List<GpuTarget> declared() {
        return field == null ? List.of() : field.targets();
    }

    /** The declared targets, where they can be held against the subject's own code. */
    public List<GpuTarget> comparableDeclared() {
        return field != null && field.isComparable() && kernelSource.isComparable() ? field.targets() : List.of();
    }

    public KernelSource kernelSource() {
        return kernelSource;
    }

    public boolean isDevelopmentPackage() {
        return subject.isDevelopmentPackage();
    }

    /** The files that hold code for a target that the test accepts. */
    public List<String> filesWith(Predicate<GpuTarget> test) {
        return gpuFiles.stream()
                .filter(file -> file.code().stream().map(DeviceCode::target).anyMatch(test))
                .map(GpuFile::path)
                .toList();
    }
}
