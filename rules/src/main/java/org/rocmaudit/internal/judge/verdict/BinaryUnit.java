package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.isa.RuntimePart;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.RunTimeLibraries;
import org.rocmaudit.internal.place.HostArchitecture;
import org.rocmaudit.internal.text.Words;

/** Works out where one host binary's kernels come from, and what stops it on every GPU. */
final class BinaryUnit {
    private final Node binary;
    private final SystemView system;
    private final @Nullable Loading loading;
    private final @Nullable Kernels own;
    private final List<Attempt> loaded;
    private final List<Kernels> libraries;

    private BinaryUnit(Node binary, SystemView system) {
        this.binary = binary;
        this.system = system;
        loading = binary.elf().filter(ElfFacts::isLoadable).isPresent()
                ? system.loading().of(binary)
                : null;
        own = (loading == null ? system.kernels(binary) : system.kernels(loading.root())).orElse(null);
        loaded = loading == null ? List.of() : loading.gpu().libraries();
        libraries = loaded.stream()
                .flatMap(library -> system.kernels(library).stream())
                .toList();
    }

    static Unit of(Node binary, SystemView system) {
        return new BinaryUnit(binary, system).build();
    }

    private Unit build() {
        Unit.Source source = source();
        List<Obstacle> faults = new ArrayList<>();
        if (!(source instanceof Unit.None)
                && binary.elf().filter(system.loading()::isForeign).isPresent()) {
            String name = HostArchitecture.of(binary.elf().orElseThrow().abi())
                    .map(HostArchitecture::name)
                    .orElse("another CPU");
            faults.add(new Obstacle(
                    binary, Obstacle.Cause.FOREIGN_ARCHITECTURE, "it is for " + name + ", a foreign architecture"));
        }
        if (loading != null && !loading.faults().isEmpty()) {
            List<String> failures = loading.faults().stream()
                    .map(LoadFault::describe)
                    .distinct()
                    .toList();
            faults.add(
                    new Obstacle(binary, Obstacle.Cause.DOES_NOT_LOAD, "does not load: " + Words.firstFew(failures)));
        }
        Set<String> notSupplied = new TreeSet<>(loading == null ? List.of() : loading.notSupplied());
        allKernels().forEach(kernels -> notSupplied.addAll(kernels.notSupplied()));
        for (Attempt library : loaded) {
            system.absentImages(library.file())
                    .ifPresent(path -> notSupplied.add(library.file().name() + " (its kernel images)"));
        }
        GpuRuntime runtime = loading == null
                ? system.runtimes().ofSystem()
                : system.runtimes().of(binary, loading.gpu().runtimes());
        if (!(source instanceof Unit.None) && !LibraryRole.isRuntimeOrCompiler(binary.name())) {
            lookForComgr(runtime, faults, notSupplied);
        }
        return new Unit(binary, source, libraries, runtime, faults, List.copyOf(notSupplied));
    }

    /** A library may find it through the RPATH of a program, so only a program's miss is certain while there is one. */
    private void lookForComgr(GpuRuntime runtime, List<Obstacle> faults, Set<String> notSupplied) {
        Node hip = runtime.hip().file();
        Need miss = hip == null || loading == null
                ? null
                : system.runtimes().comgrMiss(loading.root(), hip).orElse(null);
        if (hip == null || miss == null) {
            return;
        }
        boolean certain = binary.elf().orElseThrow().kind() == ElfKind.PROGRAM
                || system.runtimes().files(RuntimePart.COMGR).isEmpty();
        if (certain
                && runtime.hip().release().needsComgr()
                && system.assumptions().mustHoldComgr(hip)
                && system.loader().unreadableFor(miss).isEmpty()) {
            faults.add(new Obstacle(
                    hip,
                    Obstacle.Cause.RUNTIME_INCOMPLETE,
                    runtime.hip().title() + " finds no GPU without " + miss.name()));
        } else if (certain) {
            notSupplied.add(miss.name());
        }
    }

    private Stream<Kernels> allKernels() {
        return Stream.concat(Stream.ofNullable(own), libraries.stream());
    }

    private Unit.Source source() {
        GpuFile file = system.gpuFile(binary).orElse(null);
        if (own != null && (own.hasCode() || own.notSupplied().isEmpty())) {
            return new Unit.Own(
                    own, file == null ? null : PerTargetNames.family(file).orElse(null));
        }
        if (own == null
                && binary.elf().filter(RunTimeLibraries::compilesKernels).isPresent()) {
            return new Unit.RunTime(null);
        }
        List<String> elsewhere = Stream.concat(
                        Stream.ofNullable(loading)
                                .flatMap(each -> each.notSupplied().stream())
                                .filter(LibraryRole.COMPUTE::includes),
                        allKernels()
                                .filter(kernels -> !kernels.hasCode())
                                .flatMap(kernels -> kernels.notSupplied().stream()))
                .toList();
        if (!elsewhere.isEmpty()) {
            return new Unit.Elsewhere(elsewhere);
        }
        List<String> wrapped = libraries.stream()
                .map(kernels -> kernels.file().name())
                .filter(name -> !LibraryRole.isRuntimeOrCompiler(name))
                .toList();
        if (!wrapped.isEmpty()) {
            return new Unit.Inherited(wrapped);
        }
        for (Node library : loaded.stream().map(Attempt::file).toList()) {
            if (RunTimeLibraries.compilesKernels(library.elf().orElseThrow())
                    && !LibraryRole.isRuntimeOrCompiler(library.name())) {
                return new Unit.RunTime(library);
            }
        }
        List<CodeGroup> code = file == null ? List.of() : file.amdGroups();
        return code.isEmpty() ? new Unit.None() : new Unit.Incidental(Kernels.ofAlternatives(binary, code));
    }
}
