package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.judge.application.Bystanders;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.start.StartFailure;
import org.rocmaudit.internal.judge.start.Startup;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.subject.Subject;

/** Finds everything in a subject that gets a verdict. */
public final class Units {
    private final Subject subject;
    private final SystemView system;
    private final Startup startup;
    private final Bystanders bystanders;
    private final Application application;
    private final List<JudgedUnit> all = new ArrayList<>();
    private final GpuUse use;
    private final boolean hasKernels;
    private final List<String> mayHaveKernels = new ArrayList<>();

    /** {@code onlyPlatformAmongSiblings} says that, of all inputs given together, only ROCm itself uses a GPU. */
    public Units(Subject subject, SystemView system, Startup startup, boolean onlyPlatformAmongSiblings) {
        this.subject = subject;
        this.system = system;
        this.startup = startup;
        List<UnitFacts> found = find(subject.filesWithInstalled().stream()
                .filter(system.loading()::isRoot)
                .toList());
        use = useOf(found);
        if (use == GpuUse.CALLS_ONLY) {
            found.forEach(unit -> mayHaveKernels.addAll(unit.notSupplied()));
            mayHaveKernels.removeIf(LibraryRole::isKnown);
        }

        bystanders = new Bystanders(
                system.surroundings(),
                system.owners(),
                system.frameworks(),
                system.loader(),
                system.loading(),
                startup.reached());
        List<UnitFacts> relevant = relevantAmong(found);
        application = new Application(subject, system, startup, found, onlyPlatformAmongSiblings);
        Roles roles = new Roles(relevant, system);
        hasKernels = relevant.stream()
                .anyMatch(unit -> unit.use() == GpuUse.KERNELS
                        && (unit.source() == KernelSource.OWN || unit.source() == KernelSource.RUN_TIME)
                        && roles.of(unit) != Role.Single.OPTIONAL);

        for (Obstacle obstacle : obstaclesOfTheWhole()) {
            add(
                    UnitFacts.withoutKernels(obstacle.file(), system.runtimes().ideal(), List.of(obstacle), List.of()),
                    Role.Single.REQUIRED);
        }
        for (UnitFacts unit : relevant) {
            add(
                    unit.withFaults(unit.faults().stream()
                            .map(fault -> softened(fault, unit))
                            .toList()),
                    roles.of(unit));
        }
    }

    private void add(UnitFacts facts, Role role) {
        all.add(new JudgedUnit(facts.describe(role), facts));
    }

    private static GpuUse useOf(List<UnitFacts> units) {
        return GpuUse.of(units.stream().map(UnitFacts::use));
    }

    private List<UnitFacts> find(List<Node> files) {
        List<UnitFacts> found = new ArrayList<>();
        List<GpuFile> loose = new ArrayList<>();
        for (Node file : files) {
            GpuFile code = system.gpuFile(file).orElse(null);
            if (file.elf().isPresent() || (code != null && code.isHostBinary())) {
                found.add(BinaryUnit.of(file, system, startup));
            } else if (code != null) {
                loose.add(code);
            }
        }
        Set<Node> loadedByALibrary = found.stream()
                .flatMap(unit -> unit.kernels().stream())
                .distinct()
                .flatMap(kernels -> kernels.sidecars().files().stream())
                .collect(Collectors.toSet());
        loose.removeIf(file -> loadedByALibrary.contains(file.node()));

        LooseCode looseCode = new LooseCode(
                system,
                found.stream().filter(unit -> unit.use() == GpuUse.CALLS_ONLY).toList());
        found.addAll(looseCode.unitsWithKernels(loose));
        found.addAll(looseCode.unitsOfBrokenLinks(files));
        if (useOf(found) == GpuUse.NONE) {
            found.addAll(looseCode.unitsWithoutKernels(loose));
        }
        return found;
    }

    /** The units with GPU code, and those without any that do not load. */
    private List<UnitFacts> relevantAmong(List<UnitFacts> found) {
        List<UnitFacts> relevant = new ArrayList<>();
        for (UnitFacts each : found) {
            UnitFacts unit = each;
            if (unit.use() == GpuUse.RUNTIME && !use.hasCodeToRun()) {
                // A program calls HIP and has no kernels. The HIP that was shipped with it must not give a yes in its
                // place.
                List<Obstacle> ofLoading = unit.faults().stream()
                        .filter(fault -> fault.cause().stopsLoading())
                        .toList();
                unit = UnitFacts.withoutKernels(unit.place(), unit.runtime(), ofLoading, unit.notSupplied());
            }
            if (unit.use().hasCodeToRun() || (!unit.faults().isEmpty() && !bystanders.includes(unit.place()))) {
                relevant.add(unit);
            }
        }
        relevant.sort(Comparator.comparing(unit -> unit.place().path()));
        return relevant;
    }

    /** What stops the subject although each of its binaries may run. */
    private List<Obstacle> obstaclesOfTheWhole() {
        List<Obstacle> obstacles = new ArrayList<>(mayHaveKernels.isEmpty() ? application.obstacles() : List.of());
        StartFailure failure = startup.failure();
        if (failure != null) {
            obstacles.add(
                    new Obstacle(system.tree().root(), Cause.CANNOT_START, new ProcessDetails.CannotStart(failure)));
        }
        return obstacles;
    }

    /**
     * Kernels that were not supplied are a mere dependency if the subject has kernels of its own to be judged by, or if
     * the unit wraps a library of the inputs and only that library needs them.
     */
    private Obstacle softened(Obstacle fault, UnitFacts unit) {
        if (fault.cause() != Cause.KERNELS_NOT_SUPPLIED || unit.source() == KernelSource.SPLIT_OFF) {
            return fault;
        }
        boolean wrapsAnInput = Collections.disjoint(fault.detail().parts(), unit.needed())
                && unit.libraries().stream()
                        .filter(Kernels::hasCode)
                        .map(library -> library.file().origin())
                        .anyMatch(
                                origin -> origin.judged() || subject.givenWith().contains(origin.name()));
        return hasKernels || wrapsAnInput
                ? new Obstacle(fault.file(), Cause.DEPENDENCY_NOT_SUPPLIED, fault.detail())
                : fault;
    }

    public List<JudgedUnit> all() {
        return all;
    }

    public Application application() {
        return application;
    }

    public Bystanders bystanders() {
        return bystanders;
    }

    public Startup startup() {
        return startup;
    }

    public GpuUse use() {
        return use;
    }

    /** Whether the subject has or compiles kernels itself, as opposed to using those of other packages. */
    public boolean hasKernels() {
        return hasKernels;
    }

    /** See {@link SubjectVerdict#mayHaveKernels}. */
    List<String> mayHaveKernels() {
        return List.copyOf(mayHaveKernels);
    }
}
