package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.application.Platform;
import org.rocmaudit.internal.judge.application.StartedPython;
import org.rocmaudit.internal.judge.application.Variants;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.LoadJudge;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.start.ScriptEffects;
import org.rocmaudit.internal.judge.start.Startup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * Decides whose answer it is. ROCm itself runs on a GPU wherever it is installed, so where an input has an application,
 * something else has to use the GPU. The application is what an image's command starts, a file that --entry names, and any
 * known framework.
 */
public final class Application {
    private final Subject subject;
    private final SystemView system;
    private final Platform platform;
    private final Startup startup;
    private final List<FrameworkBuild> frameworks;

    private final List<UnitFacts> units;
    private final boolean hasCodeToRun;
    private final boolean mustUseGpu;
    private @Nullable Boolean usesGpu;

    /** {@code onlyPlatformAmongSiblings} says that, of all inputs given together, only ROCm itself uses a GPU. */
    Application(
            Subject subject,
            SystemView system,
            Startup startup,
            List<UnitFacts> units,
            boolean onlyPlatformAmongSiblings) {
        this.subject = subject;
        this.system = system;
        this.startup = startup;
        this.units = units;
        platform = new Platform(system.owners(), system.frameworks());
        hasCodeToRun = GpuUse.of(units.stream().map(UnitFacts::use)).hasCodeToRun();
        List<FrameworkBuild> installed = system.frameworks().builds(withLibrariesOfEntries(system.loading()));
        // A Debian package's backend may be a package of its own, and so may that of a wheel which came with others.
        boolean standsAlone = !subject.kind().isPackage() && subject.givenWith().size() < 2;
        boolean isEnvironment = !subject.surroundings().isOnePackage()
                && installed.stream()
                        .anyMatch(each ->
                                system.owners().environmentOf(each.file()).isPresent());
        mustUseGpu =
                subject.kind().startsItsOwnProcesses() && (standsAlone || isEnvironment || onlyPlatformAmongSiblings);
        frameworks = mustUseGpu ? installed : List.of();
    }

    /** A program that --entry names brings the framework that it links. */
    private static List<Node> withLibrariesOfEntries(LoadJudge loading) {
        Stream<Node> linked = loading.entries().stream()
                .filter(entry -> entry.named()
                        && Startup.isProgram(entry.file())
                        && entry.file().isLoadable())
                .flatMap(entry -> loading.closure(entry.file()).dependencies().stream())
                .map(LoadedObject::node)
                .filter(library -> library.origin().judged());
        return Stream.concat(loading.judgedBinaries().stream(), linked).toList();
    }

    /** Whether one of the files that count is not part of ROCm, and has kernels or loads or opens those of ROCm. */
    private boolean usesGpu(Predicate<Node> counts) {
        Set<Node> withKernels = new HashSet<>();
        for (UnitFacts unit : units) {
            // An OpenCL driver compiles the kernels that its caller holds as text.
            if (unit.use() == GpuUse.KERNELS
                    || (unit.use() == GpuUse.RUNTIME && system.loading().isOpenClDriver(unit.place()))) {
                withKernels.add(unit.place());
            }
        }
        if (!Collections.disjoint(withKernels, startup.reached())) {
            return true;
        }
        List<UnitFacts> callers = units.stream()
                .filter(unit -> unit.use() == GpuUse.KERNELS || GpuLinks.isForAGpu(unit.place()))
                .filter(unit -> isOwnSoftware(unit.place()) && counts.test(unit.place()))
                .toList();
        boolean hasHostCode = callers.stream().anyMatch(unit -> isStartable(unit.place()));
        return (hasHostCode || frameworks.isEmpty())
                && callers.stream()
                        .anyMatch(unit -> withKernels.contains(unit.place()) || opensAny(unit.place(), withKernels));
    }

    private boolean isOwnSoftware(Node place) {
        return system.loading().isNamed(place) || !platform.includes(place);
    }

    /** A program, a Python module or a plug-in. A kernel file or a library such as libmagma.so.2 may be left over. */
    private boolean isStartable(Node file) {
        return system.loading().isNamed(file)
                || system.frameworks().includes(file)
                || (file.elf().isPresent() && !file.name().contains(".so."));
    }

    /** ONNX Runtime, for one, links MIGraphX, which opens the library that has the kernels. */
    private boolean opensAny(Node file, Set<Node> withKernels) {
        return system.loading().withOpenedFiles(List.of(new EntryPoint(file, file.path(), /* named= */ false))).stream()
                .map(EntryPoint::file)
                .anyMatch(withKernels::contains);
    }

    /** What keeps the application from using a GPU, although ROCm would run on it. */
    List<Obstacle> obstacles() {
        List<Obstacle> obstacles = new ArrayList<>();
        for (Variants.Absent group :
                system.variants().absentAmong(system.loading().judgedBinaries())) {
            if (mustUseGpu) {
                obstacles.add(new Obstacle(group.file(), Cause.VARIANT_ABSENT, group));
            }
        }
        Node program = startup.program();
        if (program != null && startup.reachesNoGpu() && hasCodeToRun) {
            obstacles.add(
                    new Obstacle(program, Cause.GPU_CODE_NOT_REACHED, ProcessDetails.Plain.COMMAND_REACHES_NO_GPU));
        } else if (obstacles.isEmpty() && subject.filesWithInstalled().stream().noneMatch(Node::isUnreadable)) {
            obstacles.addAll(whereNoUseOfAGpuIsShown());
        }
        ScriptEffects script = startup.scriptEffects();
        if (program != null && hasCodeToRun && !script.variablesInDoubt().isEmpty()) {
            obstacles.add(new Obstacle(program, Cause.GPU_VARIABLE_NOT_KNOWN, new ProcessDetails.ScriptMaySet(script)));
        }
        return obstacles;
    }

    private List<Obstacle> whereNoUseOfAGpuIsShown() {
        EntryPoint python = startup.python();
        if (python != null
                && usesGpu()
                && !canUseGpu(new StartedPython(
                        python, Objects.requireNonNull(startup.program()), system.surroundings(), system.owners()))) {
            return List.of(new Obstacle(
                    python.file(), Cause.COMMAND_NOT_FOLLOWED, ProcessDetails.Plain.PYTHON_IMPORTS_NO_GPU_CODE));
        }
        Node interpreter = namedInterpreter().orElse(null);
        if (interpreter != null) {
            return List.of(new Obstacle(interpreter, Cause.COMMAND_NOT_FOLLOWED, ProcessDetails.Plain.INTERPRETER));
        }
        boolean hasApplication = !frameworks.isEmpty() || startsApplication();
        return hasApplication && !usesGpu() ? whereOnlyRocmUsesAGpu() : List.of();
    }

    /** An interpreter that --entry names, where nothing has GPU code. The scripts that it runs may still import some. */
    public Optional<Node> namedInterpreter() {
        return system.loading().entries().stream()
                .filter(entry -> !hasCodeToRun && entry.named() && Startup.isInterpreter(PosixPath.name(entry.path())))
                .map(EntryPoint::file)
                .findFirst();
    }

    /** Python code without a framework may only be there to start a program. With one, no program answers for it. */
    private boolean canUseGpu(StartedPython python) {
        boolean hasFramework = frameworks.stream().map(FrameworkBuild::file).anyMatch(python::mayImport);
        return usesGpu(file -> Startup.isProgram(file)
                ? !hasFramework
                : python.mayImport(file) && frameworks.stream().noneMatch(each -> python.hides(each.file(), file)));
    }

    private List<Obstacle> whereOnlyRocmUsesAGpu() {
        if (!frameworks.isEmpty()) {
            return frameworks.stream().map(Application::obstacleOf).toList();
        }
        Node program = startup.program();
        if (!hasCodeToRun || program == null) {
            return List.of();
        }
        return List.of(
                startup.kind() == Startup.Kind.SCRIPT
                        ? new Obstacle(program, Cause.COMMAND_NOT_FOLLOWED, ProcessDetails.Plain.SCRIPT_NOT_FOLLOWED)
                        : new Obstacle(
                                program, Cause.GPU_CODE_NOT_REACHED, ProcessDetails.Plain.ONLY_ROCM_HAS_GPU_CODE));
    }

    private static Obstacle obstacleOf(FrameworkBuild framework) {
        return framework.vendor() == FrameworkBuild.Vendor.AMD
                ? new Obstacle(framework.file(), Cause.GPU_CODE_NOT_REACHED, new ProcessDetails.BackendIdle(framework))
                : new Obstacle(framework.file(), Cause.FRAMEWORK_LACKS_ROCM, framework);
    }

    /** A bare shell is no application, and neither is one of ROCm's own tools. */
    private boolean startsApplication() {
        Node program = startup.program();
        return program != null && startup.kind() != Startup.Kind.IDLE && !platform.includes(program);
    }

    /** Whether something that is not part of ROCm has kernels for an AMD GPU, or uses ROCm's. */
    public boolean usesGpu() {
        if (usesGpu == null) {
            usesGpu = usesGpu(file -> true);
        }
        return usesGpu;
    }

    /** The frameworks that have to use a GPU. Empty where their backends may be in packages that were not given. */
    public List<FrameworkBuild> frameworks() {
        return frameworks;
    }

    /** The program that an image's command leads to, if that is an application. */
    public Optional<Node> programStarted() {
        return Optional.ofNullable(
                startsApplication() && startup.kind() != Startup.Kind.SCRIPT ? startup.program() : null);
    }

    /** The script at which following an image's command ended, if it did not lead to a program. */
    public Optional<Node> scriptNotFollowed() {
        return Optional.ofNullable(startup.kind() == Startup.Kind.SCRIPT ? startup.program() : null);
    }

    /** Whether the input has no application, so that the answer is that of ROCm itself, as for a base image. */
    public boolean isAbsent() {
        return mustUseGpu && hasCodeToRun && frameworks.isEmpty() && !startsApplication() && !usesGpu();
    }
}
