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
public final class Workloads {
    private final SystemView system;
    private final List<Workload> all;
    /** The binaries that call HIP and reach no kernels. They have lost them, or they load them from loose files. */
    private final List<Workload> callersWithoutKernels;

    private final Set<Node> kernelDirectories = new HashSet<>();
    private final Set<Node> optionalLibraries;
    private final boolean hasNativeProgram;
    private final boolean hasNativeBinary;
    private final boolean hasBinaryForAnyTarget;
    private final boolean hasProgramForAnyTarget;

    public Workloads(Subject subject, List<Node> files, SystemView system) {
        this.system = system;
        List<Workload> found =
                find(subject, files.stream().filter(system.loading()::isRoot).toList(), system);
        callersWithoutKernels = callersWithoutKernels(found, system);
        // A runtime that was merely shipped along must not answer for a caller that has nothing to run.
        boolean onlyRuntimes = !callersWithoutKernels.isEmpty()
                && found.stream().filter(Workload::usesGpu).allMatch(Workload::isRuntime);
        all = found.stream()
                .map(each -> onlyRuntimes ? each.withoutKernels() : withInstallFault(withCallers(each), subject))
                .filter(each -> each.usesGpu() || !each.faults().isEmpty())
                .sorted(Comparator.comparing(each -> each.place().path()))
                .toList();
        List<Workload> natives = all.stream()
                .filter(each -> each.usesGpu()
                        && !each.isForeign()
                        && !each.isRuntime()
                        && !(each.source() instanceof Workload.Loose))
                .toList();
        optionalLibraries = optionalLibraries(all, system);
        hasNativeBinary = !natives.isEmpty();
        hasNativeProgram = natives.stream().anyMatch(Workload::isProgram);
        List<Workload> general =
                natives.stream().filter(Workloads::isBuiltForAnyTarget).toList();
        hasBinaryForAnyTarget = !general.isEmpty();
        hasProgramForAnyTarget = general.stream().anyMatch(Workload::isProgram);
    }

    private static boolean isBuiltForAnyTarget(Workload workload) {
        return workload.source() instanceof Workload.Inherited
                || (workload.source() instanceof Workload.Own && family(workload) == null && !isBitcode(workload));
    }

    /** A helper library of something that has kernels is not in want of any. */
    private static List<Workload> callersWithoutKernels(List<Workload> found, SystemView system) {
        List<Workload> callers =
                found.stream().filter(Workloads::isCallerWithoutKernels).toList();
        Set<Node> helpers = new HashSet<>();
        for (Workload workload : callers.isEmpty() ? List.<Workload>of() : found) {
            if (workload.usesGpu()
                    && !workload.isRuntime()
                    && workload.place().elf().filter(ElfFacts::isLoadable).isPresent()) {
                system.loading().closure(workload.place()).objects().forEach(object -> helpers.add(object.node()));
            }
        }
        return callers.stream()
                .filter(caller -> !helpers.contains(caller.place()))
                .toList();
    }

    /** Loose code is taken to be the kernels of such callers in the same prefix, and rests on what they need. */
    private Workload withCallers(Workload workload) {
        if (!(workload.source() instanceof Workload.Loose)) {
            return workload;
        }
        String place = PosixPath.join(workload.place().path(), "");
        List<Workload> callers = callersWithoutKernels.stream()
                .filter(caller -> place.startsWith(
                        PosixPath.join(caller.place().parent().parent().path(), "")))
                .toList();
        if (!callers.isEmpty()) {
            kernelDirectories.add(workload.place());
        }
        List<String> notSupplied = callers.stream()
                .flatMap(caller -> caller.notSupplied().stream())
                .distinct()
                .sorted()
                .toList();
        GpuRuntime runtime =
                callers.isEmpty() ? workload.runtime() : callers.get(0).runtime();
        return new Workload(
                workload.place(), workload.source(), workload.libraries(), runtime, workload.faults(), notSupplied);
    }

    private static List<Workload> find(Subject subject, List<Node> files, SystemView system) {
        List<Workload> found = new ArrayList<>();
        List<GpuFile> loose = new ArrayList<>();
        Set<Node> claimed = new HashSet<>();
        Set<Sidecars> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Node file : files) {
            GpuFile code = system.gpuFile(file).orElse(null);
            if (file.elf().isPresent() || (code != null && code.isHostBinary())) {
                Workload binary = BinaryWorkload.of(file, system);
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
        if (found.stream().noneMatch(Workload::usesGpu)) {
            // With nothing else to go by, a cache or an object without kernels is what the question is about.
            for (GpuFile file : loose) {
                List<CodeGroup> code = file.amdGroups().stream()
                        .filter(group -> group.packing().countsAsBuilt())
                        .toList();
                if (!code.isEmpty() && found.stream().noneMatch(Workloads::isCallerWithoutKernels)) {
                    found.add(LooseCode.workload(
                            file.node(), code, false, system.runtimes().ofSystem()));
                }
            }
        }
        return found;
    }

    private static boolean isCallerWithoutKernels(Workload workload) {
        return !workload.usesGpu()
                && !workload.isRuntime()
                && workload.place().elf().stream()
                        .flatMap(elf -> elf.linkage().needed().stream())
                        .anyMatch(name -> LibraryRole.is(RuntimePart.HIP, name));
    }

    private static Workload withInstallFault(Workload workload, Subject subject) {
        List<Dependencies.Unsatisfiable> gaps =
                subject.surroundings().dependencies().uninstallable();
        if (gaps.isEmpty() || !workload.usesGpu()) {
            return workload;
        }
        return workload.withFault(new Obstacle(
                workload.place(), Obstacle.Cause.UNINSTALLABLE, "cannot be installed: " + Words.firstFew(gaps)));
    }

    private static @Nullable String family(Workload workload) {
        return workload.source() instanceof Workload.Own own ? own.variantFamily() : null;
    }

    private static boolean isBitcode(Workload workload) {
        return workload.own().stream()
                .flatMap(kernels -> kernels.code().stream())
                .anyMatch(code -> code.form() == CodeForm.BITCODE);
    }

    public List<Workload> all() {
        return all;
    }

    public Ruling on(GpuTarget gpu, GpuEnvironment.@Nullable Fault fault, boolean allWasRead, boolean promised) {
        List<Verdict> verdicts =
                all.stream().map(workload -> hampered(workload, fault).on(gpu)).toList();
        Set<String> servedFamilies = verdicts.stream()
                .filter(verdict ->
                        verdict.chosen() != null && !verdict.workload().isForeign())
                .flatMap(verdict -> Stream.ofNullable(family(verdict.workload())))
                .collect(Collectors.toSet());
        List<Verdict> counted = new ArrayList<>();
        List<Verdict> setAside = new ArrayList<>();
        verdicts.forEach(verdict -> (isBesideThePoint(verdict, servedFamilies) ? setAside : counted).add(verdict));
        return new Ruling(counted, setAside, allWasRead, promised && counted.isEmpty());
    }

    private static Workload hampered(Workload workload, GpuEnvironment.@Nullable Fault fault) {
        if (fault == null || !workload.usesGpu()) {
            return workload;
        }
        Obstacle.Cause cause =
                fault.malformedOverride() ? Obstacle.Cause.OVERRIDE_MALFORMED : Obstacle.Cause.ENVIRONMENT;
        return workload.withFault(new Obstacle(workload.place(), cause, fault.detail()));
    }

    /** The libraries that are only there for another, which does without them where it must. */
    private static Set<Node> optionalLibraries(List<Workload> all, SystemView system) {
        Set<Node> optional = new HashSet<>();
        for (Workload workload : all) {
            if (KernelFiles.usesTensile(workload.place())
                    && workload.place().elf().filter(ElfFacts::isLoadable).isPresent()) {
                optional.addAll(system.loading().of(workload.place()).gpu().optional());
            }
        }
        all.forEach(workload -> workload.libraries().forEach(library -> optional.remove(library.file())));
        return optional;
    }

    /** Nothing is set aside unless something else remains to answer in its place. */
    private boolean isBesideThePoint(Verdict verdict, Set<String> servedFamilies) {
        Workload workload = verdict.workload();
        if (verdict.obstacles().isEmpty()
                || system.loading().isNamed(verdict.place())
                || verdict.hasOwn(Obstacle.Cause::stopsLoading)) {
            return false;
        }
        if (workload.isForeign()) {
            return workload.isProgram() ? hasNativeProgram : hasNativeBinary;
        }
        if (verdict.obstacles().stream().allMatch(obstacle -> obstacle.cause() == Obstacle.Cause.UNLINKED)) {
            return hasBinaryForAnyTarget;
        }
        if (optionalLibraries.contains(verdict.place())) {
            return verdict.hasOwn(Obstacle.Cause::isGap);
        }
        if (workload.source() instanceof Workload.Loose loose) {
            return verdict.hasOwn(cause -> cause == Obstacle.Cause.NO_CODE || cause.isRefusalOfCode())
                    && loose.perTarget()
                    && hasBinaryForAnyTarget
                    && !kernelDirectories.contains(workload.place());
        }
        if (!verdict.hasOwn(Obstacle.Cause.NO_CODE::equals)) {
            return false;
        }
        if (workload.source() instanceof Workload.Incidental incidental) {
            boolean isAllThatAProgramHas =
                    workload.isProgram() && incidental.kernels().code().stream().anyMatch(code -> code.kernels() != 0);
            return hasBinaryForAnyTarget && !workload.isRuntime() && !isAllThatAProgramHas;
        }
        String family = family(workload);
        return family != null
                && (servedFamilies.contains(family)
                        || (workload.isProgram() ? hasProgramForAnyTarget : hasBinaryForAnyTarget));
    }
}
