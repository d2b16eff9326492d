package org.rocmaudit.internal.judge.verdict;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.start.Startup;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Everything in a subject that gets a verdict, and the ruling that follows from their roles. */
public final class Units {
    private final SystemView system;
    private final Startup startup;
    private final List<UnitFacts> all;
    private final GpuUse use;
    private final boolean hasKernels;
    private final boolean isForLinking;
    private final List<String> mayHaveKernels;

    public Units(Subject subject, SystemView system) {
        this.system = system;
        isForLinking = subject.isDevelopmentPackage();
        List<UnitFacts> found = find(subject.filesWithInstalled().stream()
                .filter(system.loading()::isRoot)
                .toList());
        use = GpuUse.of(found.stream().map(UnitFacts::use));
        mayHaveKernels = found.stream()
                .filter(any -> use == GpuUse.CALLS_ONLY)
                .flatMap(unit -> unit.notSupplied().stream())
                .filter(name -> !LibraryRole.isKnown(name))
                .toList();
        List<UnitFacts> judged = found.stream()
                // A runtime that was merely shipped along must not answer for a caller that has nothing to run.
                .map(unit -> unit.use() == GpuUse.RUNTIME && !use.hasCodeToRun() ? unit.withoutKernels() : unit)
                .filter(unit -> unit.use().hasCodeToRun() || (!unit.faults().isEmpty() && !isUnrelated(unit)))
                .sorted(Comparator.comparing(unit -> unit.place().path()))
                .toList();
        Function<UnitFacts, Role> roles = Roles.among(judged, system);
        hasKernels = judged.stream()
                .anyMatch(unit -> unit.use() == GpuUse.KERNELS
                        && (unit.source() == KernelSource.OWN || unit.source() == KernelSource.RUN_TIME)
                        && roles.apply(unit) != Role.Single.OPTIONAL);
        startup = Startup.of(subject, system);
        all = Stream.concat(
                        ofStartup().stream(),
                        judged.stream()
                                .map(unit -> unit.with(
                                        roles.apply(unit),
                                        unit.faults().stream()
                                                .map(fault -> weighed(fault, unit, subject))
                                                .toList())))
                .toList();
    }

    /** In a collection, a program that has nothing to do with a GPU keeps its fault to itself. */
    private boolean isUnrelated(UnitFacts unit) {
        Node file = unit.place();
        if (unit.use() != GpuUse.NONE
                || file.elf().filter(ElfFacts::isLoadable).isEmpty()
                || !system.loading().entries().isEmpty()
                || !system.assumptions().isPartOfACollection(file)) {
            return false;
        }
        Closure closure = system.loading().closure(file);
        Stream<Node> missed = closure.misses().stream()
                .flatMap(miss -> system
                        .loader()
                        .librariesNamed(miss.name(), miss.requester().elf().abi())
                        .stream())
                .flatMap(named -> system.tree().find(named.path()).stream());
        return Stream.concat(closure.objects().stream().map(LoadedObject::node), missed)
                .noneMatch(GpuLinks::isForAGpu);
    }

    /** An image's command is a unit where it stands in the way. */
    private Optional<UnitFacts> ofStartup() {
        Node place = requireNonNullElse(startup.command(), system.tree().root());
        Optional<Obstacle> obstacle = Optional.ofNullable(startup.failure())
                .map(failure -> new Obstacle(
                        place, Obstacle.Cause.CANNOT_START, "the image cannot start: " + failure.getMessage()));
        if (startup.reachesNoGpu() && use.hasCodeToRun()) {
            obstacle = Optional.of(new Obstacle(
                    place,
                    Obstacle.Cause.GPU_CODE_NOT_REACHED,
                    "it is the image's command, and reaches none of the GPU code in the image"));
        }
        return obstacle.map(fault -> new UnitFacts(
                place,
                KernelSource.NONE,
                null,
                List.of(),
                List.of(),
                null,
                system.runtimes().ofSystem(),
                List.of(fault),
                List.of(),
                Role.Single.REQUIRED));
    }

    public Startup startup() {
        return startup;
    }

    private List<UnitFacts> find(List<Node> files) {
        List<UnitFacts> found = new ArrayList<>();
        List<GpuFile> loose = new ArrayList<>();
        for (Node file : files) {
            GpuFile code = system.gpuFile(file).orElse(null);
            if (file.elf().isPresent() || (code != null && code.isHostBinary())) {
                found.add(BinaryUnit.of(file, system));
            } else if (code != null) {
                loose.add(code);
            }
        }
        Set<Node> claimed = found.stream()
                .flatMap(unit -> unit.kernels().stream())
                .distinct()
                .flatMap(kernels -> kernels.sidecars().files().stream())
                .collect(Collectors.toSet());
        loose.removeIf(file -> claimed.contains(file.node()));
        LooseCode looseCode = new LooseCode(
                system,
                found.stream().filter(unit -> unit.use() == GpuUse.CALLS_ONLY).toList());
        found.addAll(looseCode.units(loose));
        // With nothing else to go by, an object without kernels is what the question is about.
        for (GpuFile file : GpuUse.of(found.stream().map(UnitFacts::use)) == GpuUse.NONE ? loose : List.<GpuFile>of()) {
            List<CodeGroup> code = file.amdGroups().stream()
                    .filter(group -> group.packing().countsAsBuilt())
                    .toList();
            if (!code.isEmpty()) {
                found.add(looseCode.unit(KernelSource.INCIDENTAL, Kernels.ofAlternatives(file.node(), code)));
            }
        }
        return found;
    }

    /** What is absent is a mere dependency where the subject has kernels, or where it is an input's kernels that need it. */
    private Obstacle weighed(Obstacle fault, UnitFacts unit, Subject subject) {
        if (fault.cause() != Obstacle.Cause.KERNELS_NOT_SUPPLIED || unit.source() == KernelSource.SPLIT_OFF) {
            return fault;
        }
        boolean wrapsAnInput = Collections.disjoint(fault.parts(), unit.needed())
                && unit.libraries().stream()
                        .filter(Kernels::hasCode)
                        .map(library -> library.file().origin())
                        .anyMatch(
                                origin -> origin.judged() || subject.givenWith().contains(origin.name()));
        return hasKernels || wrapsAnInput
                ? new Obstacle(fault.file(), Obstacle.Cause.DEPENDENCY_NOT_SUPPLIED, fault.detail(), fault.parts())
                : fault;
    }

    public List<UnitFacts> all() {
        return all;
    }

    public GpuUse use() {
        return use;
    }

    /** Whether it has or compiles kernels itself, as opposed to using those of others. */
    public boolean hasKernels() {
        return hasKernels;
    }

    public SubjectVerdict on(GpuEnvironment.EffectiveGpu gpu, boolean allWasRead) {
        return ruling(
                unit -> unit.on(gpu.seen(), unit.runtime().forcingSpirv(gpu.forcesSpirv()), gpu.fault()), allWasRead);
    }

    /** What the code was built for, which no runtime limits. */
    public SubjectVerdict builtFor(GpuTarget target) {
        return ruling(unit -> unit.on(target, system.runtimes().ideal(), null), true);
    }

    private SubjectVerdict ruling(Function<UnitFacts, Verdict> judge, boolean allWasRead) {
        // The bitcode of a -dev package is there to be linked, as its static libraries are.
        List<Verdict> verdicts = all.stream()
                .map(judge)
                .map(verdict -> isForLinking ? verdict.keeping(cause -> cause != Obstacle.Cause.UNLINKED) : verdict)
                .toList();
        Set<Role> served = verdicts.stream()
                .filter(Verdict::isForThisGpu)
                .map(verdict -> verdict.unit().role())
                .collect(Collectors.toSet());
        List<Verdict> counted = new ArrayList<>();
        List<Verdict> setAside = new ArrayList<>();
        for (Verdict verdict : verdicts) {
            Role role = verdict.unit().role();
            boolean notForThisGpu = role instanceof Role.OneOf
                    ? !verdict.isForThisGpu() && served.contains(role)
                    : role == Role.Single.OPTIONAL
                            && verdict.hasOwn(cause -> cause.isGap()
                                    || cause == Obstacle.Cause.FOREIGN_ARCHITECTURE
                                    || cause == Obstacle.Cause.UNLINKED);
            if (!notForThisGpu) {
                counted.add(verdict);
            } else if (verdict.hasOwn(Obstacle.Cause::stopsLoading)) {
                counted.add(verdict.keeping(Obstacle.Cause::stopsLoading));
            } else {
                setAside.add(verdict);
            }
        }
        return new SubjectVerdict(counted, setAside, allWasRead, mayHaveKernels);
    }
}
