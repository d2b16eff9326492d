package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Words;

/** Works out where one host binary's kernels come from, and what stops it on every GPU. */
public final class BinaryUnit {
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

    static UnitFacts of(Node binary, SystemView system) {
        return new BinaryUnit(binary, system).build();
    }

    private UnitFacts build() {
        Set<String> absent =
                new TreeSet<>(loading == null ? List.of() : loading.gpu().absent());
        Stream.concat(Stream.ofNullable(own), libraries.stream())
                .forEach(kernels -> absent.addAll(kernels.notSupplied()));
        List<KernelImages> images = Stream.concat(
                        Stream.of(binary), loaded.stream().map(Attempt::file))
                .flatMap(library -> system.images(library).stream())
                .toList();
        images.stream()
                .filter(each -> !each.library().equals(binary) && each.areAbsent())
                .forEach(each -> absent.add(each.library().name() + " (its kernel images)"));
        Node compiler = own == null && !compiles(binary) && wrapped(libraries).isEmpty()
                ? loaded.stream()
                        .map(Attempt::file)
                        .filter(file -> compiles(file) && !LibraryRole.isRuntimeOrCompiler(file.name()))
                        .findFirst()
                        .orElse(null)
                : null;
        List<CodeGroup> code = system.gpuFile(binary).map(GpuFile::amdGroups).orElse(List.of());
        KernelSource source = source(compiler != null || !absent.isEmpty(), code);
        List<Obstacle> faults = faults(source);
        Set<String> notSupplied = new TreeSet<>(loading == null ? List.of() : loading.notSupplied());
        if (!absent.isEmpty()) {
            notSupplied.addAll(faults.isEmpty() ? absent : Set.of());
            faults.add(new Obstacle(
                    binary,
                    Obstacle.Cause.KERNELS_NOT_SUPPLIED,
                    "needs kernels that were not supplied: " + Words.firstFew(absent),
                    List.copyOf(absent)));
        }
        GpuRuntime runtime = loading == null
                ? system.runtimes().ofSystem()
                : system.runtimes().of(binary, loading.gpu().runtimes());
        if (source != KernelSource.NONE && !LibraryRole.isRuntimeOrCompiler(binary.name())) {
            lookForComgr(runtime, faults, notSupplied);
        }
        Kernels kernels = source == KernelSource.INCIDENTAL ? Kernels.ofAlternatives(binary, code) : own;
        return new UnitFacts(
                binary,
                source,
                kernels,
                libraries,
                images,
                compiler,
                runtime,
                faults,
                List.copyOf(notSupplied),
                Role.Single.REQUIRED);
    }

    private KernelSource source(boolean leansOnOthers, List<CodeGroup> code) {
        if (own != null) {
            return own.hasCode() || own.notSupplied().isEmpty() ? KernelSource.OWN : KernelSource.SPLIT_OFF;
        }
        if (compiles(binary)) {
            return KernelSource.RUN_TIME;
        }
        if (leansOnOthers || !wrapped(libraries).isEmpty()) {
            return KernelSource.INHERITED;
        }
        return code.isEmpty() ? KernelSource.NONE : KernelSource.INCIDENTAL;
    }

    private static boolean compiles(Node file) {
        return file.elf().filter(OpensTable::compilesKernels).isPresent();
    }

    /** A runtime's own kernels are not its callers'. */
    public static List<String> wrapped(List<Kernels> libraries) {
        return libraries.stream()
                .map(kernels -> kernels.file().name())
                .filter(name -> !LibraryRole.isRuntimeOrCompiler(name))
                .toList();
    }

    static Stream<Obstacle> ofInstalling(Node place, SystemView system) {
        return Stream.of(system.surroundings().dependencies().uninstallable())
                .filter(gaps -> !gaps.isEmpty())
                .map(gaps -> new Obstacle(
                        place, Obstacle.Cause.UNINSTALLABLE, "cannot be installed: " + Words.firstFew(gaps)));
    }

    private List<Obstacle> faults(KernelSource source) {
        List<Obstacle> faults = new ArrayList<>();
        if (source != KernelSource.NONE) {
            ofInstalling(binary, system).forEach(faults::add);
        }
        if (source != KernelSource.NONE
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
        List<String> hips = loading == null ? List.of() : system.rivalHips(loading);
        if (!hips.isEmpty()) {
            faults.add(new Obstacle(
                    binary,
                    Obstacle.Cause.RUNTIME_CONFLICT,
                    "loads two releases of HIP: " + String.join(" and ", hips)));
        }
        if (loading != null && loading.skip() == Loading.Skip.MUSL) {
            faults.add(
                    new Obstacle(binary, Obstacle.Cause.NOT_CHECKED, "it is for musl, whose loader is not modelled"));
        }
        return faults;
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
}
