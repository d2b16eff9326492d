package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.RuntimeComponent;
import org.rocmaudit.internal.judge.kernels.runtime.Runtimes;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.judge.start.Startup;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Detail;

/** Works out where one host binary's kernels come from, and what stops it on every GPU. */
final class BinaryUnit {
    private final Node binary;
    private final SystemView system;
    private final Startup startup;

    /** Null for a file that ld.so does not load, such as a static library. */
    private final @Nullable Loading loading;

    private final @Nullable Kernels own;

    /** The libraries in its process that have to do with a GPU. */
    private final List<Node> gpuLibraries = new ArrayList<>();

    private final List<Kernels> libraryKernels = new ArrayList<>();
    private final List<Obstacle> faults = new ArrayList<>();
    private final Set<String> notSupplied = new TreeSet<>();

    private BinaryUnit(Node binary, SystemView system, Startup startup) {
        this.binary = binary;
        this.system = system;
        this.startup = startup;
        if (binary.elf().filter(ElfFacts::isLoadable).isEmpty()) {
            loading = null;
            own = system.kernels(binary).orElse(null);
            return;
        }
        loading = system.loading().of(binary);
        own = system.kernels(loading.root()).orElse(null);
        notSupplied.addAll(loading.notSupplied());
        for (Attempt library : loading.gpu().libraries()) {
            gpuLibraries.add(library.file());
            system.kernels(library).ifPresent(libraryKernels::add);
        }
    }

    static UnitFacts of(Node binary, SystemView system, Startup startup) {
        return new BinaryUnit(binary, system, startup).build();
    }

    private UnitFacts build() {
        List<KernelImages> images = new ArrayList<>(0);
        system.images(binary).ifPresent(images::add);
        gpuLibraries.forEach(library -> system.images(library).ifPresent(images::add));
        List<String> absentKernels = absentKernels(images);
        Node compiler = compilingLibrary();
        List<CodeGroup> code = system.gpuFile(binary).map(GpuFile::amdGroups).orElse(List.of());
        KernelSource source = source(compiler != null || !absentKernels.isEmpty(), code);

        if (source != KernelSource.NONE) {
            addFaultsOfGpuSoftware();
        }
        if (loading != null) {
            addFaultsOfLoading(loading);
        }
        if (!absentKernels.isEmpty()) {
            // Supplying them would not help a binary that fails anyway, so the user is not asked to.
            if (faults.isEmpty()) {
                notSupplied.addAll(absentKernels);
            }
            faults.add(new Obstacle(binary, Cause.KERNELS_NOT_SUPPLIED, new ProcessDetails.NotSupplied(absentKernels)));
        }
        Runtimes runtimes = system.runtimes();
        GpuRuntime runtime = Optional.ofNullable(loading)
                .flatMap(start -> runtimes.of(binary, start.gpu().runtimes()))
                .orElseGet(source == KernelSource.NONE ? runtimes::ideal : runtimes::ofSystem);
        Set<String> uncached = new LinkedHashSet<>(loading == null ? List.of() : loading.uncached());
        if (loading != null && source != KernelSource.NONE) {
            Closure atRunTime =
                    system.loader().closureAtRunTime(binary, loading.root().path());
            lookForComgr(atRunTime, runtime.hip());
            uncached.addAll(uncachedAndOpened(atRunTime));
        }
        if (!uncached.isEmpty()) {
            Detail detail = new ProcessDetails.Uncached(List.copyOf(uncached));
            startup.causeOfStaleCache().ifPresent(cause -> faults.add(new Obstacle(binary, cause, detail)));
        }
        Kernels kernels = source == KernelSource.INCIDENTAL ? Kernels.ofAlternatives(binary, code) : own;
        return new UnitFacts(
                binary, source, kernels, libraryKernels, images, compiler, runtime, faults, List.copyOf(notSupplied));
    }

    /** The libraries with kernels, and the kernel files of libraries, that were not supplied. */
    private List<String> absentKernels(List<KernelImages> images) {
        Set<String> absent =
                new TreeSet<>(loading == null ? List.of() : loading.gpu().absent());
        if (own != null) {
            absent.addAll(own.notSupplied());
        }
        libraryKernels.forEach(kernels -> absent.addAll(kernels.notSupplied()));
        for (KernelImages each : images) {
            if (!each.library().equals(binary) && each.areAbsent()) {
                absent.add(each.library().name() + " (its kernel images)");
            }
        }
        return List.copyOf(absent);
    }

    /** For a binary that has no other kernels, a library that compiles some at run time, as rocFFT does. */
    private @Nullable Node compilingLibrary() {
        if (own != null
                || compilesKernels(binary)
                || !kernelLibraries(libraryKernels).isEmpty()) {
            return null;
        }
        return compilingLibraries().findFirst().orElse(null);
    }

    private Stream<Node> compilingLibraries() {
        return gpuLibraries.stream()
                .filter(file -> compilesKernels(file) && !LibraryRole.isRuntimeOrCompiler(file.name()));
    }

    private KernelSource source(boolean reliesOnLibraries, List<CodeGroup> code) {
        if (own != null) {
            return own.hasCode() || own.notSupplied().isEmpty() ? KernelSource.OWN : KernelSource.SPLIT_OFF;
        }
        if (compilesKernels(binary)) {
            return KernelSource.RUN_TIME;
        }
        if (reliesOnLibraries || !kernelLibraries(libraryKernels).isEmpty()) {
            return KernelSource.INHERITED;
        }
        return code.isEmpty() ? KernelSource.NONE : KernelSource.INCIDENTAL;
    }

    private static boolean compilesKernels(Node file) {
        return file.elf().filter(OpensTable::compilesKernels).isPresent();
    }

    /** The names of the libraries whose kernels a caller uses. The kernels inside a runtime are only for its own use. */
    static List<String> kernelLibraries(List<Kernels> libraries) {
        return libraries.stream()
                .map(kernels -> kernels.file().name())
                .filter(name -> !LibraryRole.isRuntimeOrCompiler(name))
                .toList();
    }

    /** Present if the archive cannot satisfy the dependencies of the package that has this file. */
    static Optional<Obstacle> uninstallable(Node place, SystemView system) {
        List<Dependencies.Unsatisfiable> relations =
                system.surroundings().dependencies().uninstallable();
        return relations.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle(place, Cause.UNINSTALLABLE, new ProcessDetails.Uninstallable(relations)));
    }

    private void addFaultsOfGpuSoftware() {
        uninstallable(binary, system).ifPresent(faults::add);
        ElfFacts elf = binary.facts().elf();
        if (elf != null && system.loading().isForeign(elf)) {
            faults.add(new Obstacle(
                    binary, Cause.FOREIGN_ARCHITECTURE, new ProcessDetails.ForeignArchitecture(elf.abi())));
        }
    }

    private void addFaultsOfLoading(Loading start) {
        if (!start.faults().isEmpty()) {
            faults.add(new Obstacle(binary, Cause.DOES_NOT_LOAD, new ProcessDetails.DoesNotLoad(start.faults())));
        }

        List<String> hips = system.runtimes().rivalHips(start);
        if (!hips.isEmpty()) {
            faults.add(new Obstacle(binary, Cause.RUNTIME_CONFLICT, new ProcessDetails.TwoHips(hips)));
        }
        if (start.skip() == Loading.Skip.MUSL) {
            faults.add(new Obstacle(binary, Cause.NOT_CHECKED, ProcessDetails.Plain.MUSL));
        }
    }

    /** The GPU libraries, such as comgr, that dlopen would find only after ldconfig has run. */
    private static List<String> uncachedAndOpened(Closure atRunTime) {
        return atRunTime.needs().stream()
                .filter(need -> !need.isLinked())
                .map(Need::provider)
                .filter(Objects::nonNull)
                .filter(library -> library.found().via() == Via.STALE_CACHE && GpuLinks.isForAGpu(library.node()))
                .map(library -> library.node().sonameOrName())
                .toList();
    }

    /** HIP and hipRTC open comgr with dlopen. Without it hipRTC compiles nothing, and some releases of HIP find no GPU. */
    private void lookForComgr(Closure atRunTime, RuntimeComponent hip) {
        List<Need> misses = atRunTime.misses().stream()
                .filter(miss -> LibraryRole.is(RuntimePart.COMGR, miss.name()) && !miss.isLinked())
                .toList();
        // If there is a comgr anywhere, the RPATH of some program may lead a library to it.
        boolean isProgram = binary.elf().orElseThrow().kind() == ElfKind.PROGRAM;
        if (misses.isEmpty()
                || (!isProgram && !system.runtimes().files(RuntimePart.COMGR).isEmpty())) {
            return;
        }
        for (Need miss : misses) {
            Node opener = miss.requester().node();
            if (opener.equals(hip.file()) && !LibraryRole.isRuntimeOrCompiler(binary.name())) {
                lacksComgr(miss, hip.release().needsComgr(), hip.title() + " finds no GPU");
            } else if (LibraryRole.COMPILER.includes(opener.name()) && usesCompiler()) {
                lacksComgr(miss, /* isFatal= */ true, "hipRTC cannot compile");
            }
        }
    }

    private boolean usesCompiler() {
        return compilesKernels(binary) || compilingLibraries().findAny().isPresent();
    }

    private void lacksComgr(Need miss, boolean isFatal, String consequence) {
        Node opener = miss.requester().node();
        if (isFatal
                && system.assumptions().mustHoldComgr(opener)
                && system.loader().unreadableFor(miss).isEmpty()) {
            faults.add(new Obstacle(
                    opener, Cause.RUNTIME_INCOMPLETE, new ProcessDetails.ComgrMissing(consequence, miss.name())));
        } else {
            notSupplied.add(miss.name());
        }
    }
}
