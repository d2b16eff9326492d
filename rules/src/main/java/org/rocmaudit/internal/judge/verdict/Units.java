package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.CodeForm;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.RuntimePart;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.kernels.Sidecars;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.place.Dependencies;
import org.rocmaudit.internal.place.GpuEnvironment;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.text.Words;

/** Everything in a subject that gets a verdict, and which of those verdicts decide its answer. */
public final class Units {
    private final SystemView system;
    private final List<Unit> all;
    /** The binaries that call HIP and reach no kernels. They have lost them, or they load them from loose files. */
    private final List<Unit> callersWithoutKernels;

    private final Set<Node> kernelDirectories = new HashSet<>();
    private final Set<Node> optionalLibraries;
    private final boolean hasNativeProgram;
    private final boolean hasNativeBinary;
    private final boolean hasBinaryForAnyTarget;
    private final boolean hasProgramForAnyTarget;

    public Units(Subject subject, List<Node> files, SystemView system) {
        this.system = system;
        List<Unit> found =
                find(subject, files.stream().filter(system.loading()::isRoot).toList(), system);
        callersWithoutKernels = callersWithoutKernels(found, system);
        // A runtime that was merely shipped along must not answer for a caller that has nothing to run.
        boolean onlyRuntimes = !callersWithoutKernels.isEmpty()
                && found.stream().filter(Unit::usesGpu).allMatch(Unit::isRuntime);
        all = found.stream()
                .map(each -> onlyRuntimes ? each.withoutKernels() : withInstallFault(withCallers(each), subject))
                .filter(each -> each.usesGpu() || !each.faults().isEmpty())
                .sorted(Comparator.comparing(each -> each.place().path()))
                .toList();
        List<Unit> natives = all.stream()
                .filter(each -> each.usesGpu()
                        && !each.isForeign()
                        && !each.isRuntime()
                        && !(each.source() instanceof Unit.Loose))
                .toList();
        optionalLibraries = optionalLibraries(all, system);
        hasNativeBinary = !natives.isEmpty();
        hasNativeProgram = natives.stream().anyMatch(Unit::isProgram);
        List<Unit> general = natives.stream().filter(Units::isBuiltForAnyTarget).toList();
        hasBinaryForAnyTarget = !general.isEmpty();
        hasProgramForAnyTarget = general.stream().anyMatch(Unit::isProgram);
    }

    private static boolean isBuiltForAnyTarget(Unit unit) {
        return unit.source() instanceof Unit.Inherited
                || (unit.source() instanceof Unit.Own && family(unit) == null && !isBitcode(unit));
    }

    /** A helper library of something that has kernels is not in want of any. */
    private static List<Unit> callersWithoutKernels(List<Unit> found, SystemView system) {
        List<Unit> callers =
                found.stream().filter(Units::isCallerWithoutKernels).toList();
        Set<Node> helpers = new HashSet<>();
        for (Unit unit : callers.isEmpty() ? List.<Unit>of() : found) {
            if (unit.usesGpu()
                    && !unit.isRuntime()
                    && unit.place().elf().filter(ElfFacts::isLoadable).isPresent()) {
                system.loading().closure(unit.place()).objects().forEach(object -> helpers.add(object.node()));
            }
        }
        return callers.stream()
                .filter(caller -> !helpers.contains(caller.place()))
                .toList();
    }

    /** Loose code is taken to be the kernels of such callers in the same prefix, and rests on what they need. */
    private Unit withCallers(Unit unit) {
        if (!(unit.source() instanceof Unit.Loose)) {
            return unit;
        }
        String place = PosixPath.join(unit.place().path(), "");
        List<Unit> callers = callersWithoutKernels.stream()
                .filter(caller -> place.startsWith(
                        PosixPath.join(caller.place().parent().parent().path(), "")))
                .toList();
        if (!callers.isEmpty()) {
            kernelDirectories.add(unit.place());
        }
        List<String> notSupplied = callers.stream()
                .flatMap(caller -> caller.notSupplied().stream())
                .distinct()
                .sorted()
                .toList();
        GpuRuntime runtime = callers.isEmpty() ? unit.runtime() : callers.get(0).runtime();
        return new Unit(unit.place(), unit.source(), unit.libraries(), runtime, unit.faults(), notSupplied);
    }

    private static List<Unit> find(Subject subject, List<Node> files, SystemView system) {
        List<Unit> found = new ArrayList<>();
        List<GpuFile> loose = new ArrayList<>();
        Set<Node> claimed = new HashSet<>();
        Set<Sidecars> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Node file : files) {
            GpuFile code = system.gpuFile(file).orElse(null);
            if (file.elf().isPresent() || (code != null && code.isHostBinary())) {
                Unit binary = BinaryUnit.of(file, system);
                found.add(binary);
                binary.kernels().stream()
                        .map(Kernels::sidecars)
                        .filter(seen::add)
                        .forEach(sidecars -> claimed.addAll(sidecars.files()));
            } else if (code != null) {
                loose.add(code);
            }
        }
        loose.removeIf(file -> claimed.contains(file.node()));
        found.addAll(LooseCode.of(
                loose,
                file -> subject.kind() == SubjectKind.FILE || system.loading().isNamed(file),
                system.runtimes().ofSystem()));
        if (found.stream().noneMatch(Unit::usesGpu)) {
            // With nothing else to go by, a cache or an object without kernels is what the question is about.
            for (GpuFile file : loose) {
                List<CodeGroup> code = file.amdGroups().stream()
                        .filter(group -> group.packing().countsAsBuilt())
                        .toList();
                if (!code.isEmpty() && found.stream().noneMatch(Units::isCallerWithoutKernels)) {
                    found.add(LooseCode.unit(
                            file.node(), code, false, system.runtimes().ofSystem()));
                }
            }
        }
        return found;
    }

    private static boolean isCallerWithoutKernels(Unit unit) {
        return !unit.usesGpu()
                && !unit.isRuntime()
                && unit.place().elf().stream()
                        .flatMap(elf -> elf.linkage().needed().stream())
                        .anyMatch(name -> LibraryRole.is(RuntimePart.HIP, name));
    }

    private static Unit withInstallFault(Unit unit, Subject subject) {
        List<Dependencies.Unsatisfiable> gaps =
                subject.surroundings().dependencies().uninstallable();
        if (gaps.isEmpty() || !unit.usesGpu()) {
            return unit;
        }
        return unit.withFault(new Obstacle(
                unit.place(), Obstacle.Cause.UNINSTALLABLE, "cannot be installed: " + Words.firstFew(gaps)));
    }

    private static @Nullable String family(Unit unit) {
        return unit.source() instanceof Unit.Own own ? own.variantFamily() : null;
    }

    private static boolean isBitcode(Unit unit) {
        return unit.own().stream()
                .flatMap(kernels -> kernels.code().stream())
                .anyMatch(code -> code.form() == CodeForm.BITCODE);
    }

    public List<Unit> all() {
        return all;
    }

    public Ruling on(GpuTarget gpu, GpuEnvironment.@Nullable Fault fault, boolean allWasRead, boolean promised) {
        List<Verdict> verdicts =
                all.stream().map(unit -> hampered(unit, fault).on(gpu)).toList();
        Set<String> servedFamilies = verdicts.stream()
                .filter(verdict -> verdict.chosen() != null && !verdict.unit().isForeign())
                .flatMap(verdict -> Stream.ofNullable(family(verdict.unit())))
                .collect(Collectors.toSet());
        List<Verdict> counted = new ArrayList<>();
        List<Verdict> setAside = new ArrayList<>();
        verdicts.forEach(verdict -> (isBesideThePoint(verdict, servedFamilies) ? setAside : counted).add(verdict));
        return new Ruling(counted, setAside, allWasRead, promised && counted.isEmpty());
    }

    private static Unit hampered(Unit unit, GpuEnvironment.@Nullable Fault fault) {
        if (fault == null || !unit.usesGpu()) {
            return unit;
        }
        Obstacle.Cause cause =
                fault.malformedOverride() ? Obstacle.Cause.OVERRIDE_MALFORMED : Obstacle.Cause.ENVIRONMENT;
        return unit.withFault(new Obstacle(unit.place(), cause, fault.detail()));
    }

    /** The libraries that are only there for another, which does without them where it must. */
    private static Set<Node> optionalLibraries(List<Unit> all, SystemView system) {
        Set<Node> optional = new HashSet<>();
        for (Unit unit : all) {
            if (KernelFiles.usesTensile(unit.place())
                    && unit.place().elf().filter(ElfFacts::isLoadable).isPresent()) {
                optional.addAll(system.loading().of(unit.place()).gpu().optional());
            }
        }
        all.forEach(unit -> unit.libraries().forEach(library -> optional.remove(library.file())));
        return optional;
    }

    /** Nothing is set aside unless something else remains to answer in its place. */
    private boolean isBesideThePoint(Verdict verdict, Set<String> servedFamilies) {
        Unit unit = verdict.unit();
        if (verdict.obstacles().isEmpty()
                || system.loading().isNamed(verdict.place())
                || verdict.hasOwn(Obstacle.Cause::stopsLoading)) {
            return false;
        }
        if (unit.isForeign()) {
            return unit.isProgram() ? hasNativeProgram : hasNativeBinary;
        }
        if (verdict.obstacles().stream().allMatch(obstacle -> obstacle.cause() == Obstacle.Cause.UNLINKED)) {
            return hasBinaryForAnyTarget;
        }
        if (optionalLibraries.contains(verdict.place())) {
            return verdict.hasOwn(Obstacle.Cause::isGap);
        }
        if (unit.source() instanceof Unit.Loose loose) {
            return verdict.hasOwn(cause -> cause == Obstacle.Cause.NO_CODE || cause.isRefusalOfCode())
                    && loose.perTarget()
                    && hasBinaryForAnyTarget
                    && !kernelDirectories.contains(unit.place());
        }
        if (!verdict.hasOwn(Obstacle.Cause.NO_CODE::equals)) {
            return false;
        }
        if (unit.source() instanceof Unit.Incidental incidental) {
            boolean isAllThatAProgramHas =
                    unit.isProgram() && incidental.kernels().code().stream().anyMatch(code -> code.kernels() != 0);
            return hasBinaryForAnyTarget && !unit.isRuntime() && !isAllThatAProgramHas;
        }
        String family = family(unit);
        return family != null
                && (servedFamilies.contains(family)
                        || (unit.isProgram() ? hasProgramForAnyTarget : hasBinaryForAnyTarget));
    }
}
