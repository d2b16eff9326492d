package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.target.RuntimePart;

/**
 * All that is known of a unit before a GPU is asked about.
 *
 * @param own its own kernels
 * @param libraries the precompiled kernels in the libraries that it loads
 * @param images the aotriton kernel images of it and those libraries, which they can do without
 * @param compiler the library that compiles kernels for it, if it has no others
 * @param runtime the one that its process would load
 * @param faults what stands in its way on every GPU
 * @param notSupplied the libraries that an answer about it rests on, and that the audit did not have
 */
public record UnitFacts(
        Node place,
        KernelSource source,
        @Nullable Kernels own,
        List<Kernels> libraries,
        List<KernelImages> images,
        @Nullable Node compiler,
        GpuRuntime runtime,
        List<Obstacle> faults,
        List<String> notSupplied) {

    /** A unit that is judged only by faults which hold on every GPU. */
    static UnitFacts withoutKernels(Node place, GpuRuntime runtime, List<Obstacle> faults, List<String> notSupplied) {
        return new UnitFacts(place, KernelSource.NONE, null, List.of(), List.of(), null, runtime, faults, notSupplied);
    }

    UnitFacts withFaults(List<Obstacle> other) {
        return new UnitFacts(place, source, own, libraries, images, compiler, runtime, other, notSupplied);
    }

    public GpuUse use() {
        boolean isRuntime = place.elf().isPresent() && LibraryRole.isRuntimeOrCompiler(place.name());
        if (source != KernelSource.NONE) {
            return isRuntime ? GpuUse.RUNTIME : GpuUse.KERNELS;
        }
        boolean linksHip = needed().stream().anyMatch(name -> LibraryRole.is(RuntimePart.HIP, name));
        return linksHip && !isRuntime ? GpuUse.CALLS_ONLY : GpuUse.NONE;
    }

    public boolean callsRuntime() {
        return use() == GpuUse.KERNELS || LibraryRole.is(RuntimePart.HIP, place.name());
    }

    public boolean isForeign() {
        return faults.stream().anyMatch(fault -> fault.cause() == Cause.FOREIGN_ARCHITECTURE);
    }

    boolean isProgram() {
        return place.elf().filter(elf -> elf.kind() == ElfKind.PROGRAM).isPresent();
    }

    /** The names of the libraries that it links directly. */
    List<String> needed() {
        return place.elf().map(elf -> elf.linkage().needed()).orElse(List.of());
    }

    public List<DeviceCode> code() {
        return own == null ? List.of() : own.code();
    }

    /** Its own kernels, and then those of its libraries. */
    public List<Kernels> kernels() {
        List<Kernels> all = new ArrayList<>(libraries.size() + 1);
        if (own != null) {
            all.add(own);
        }
        all.addAll(libraries);
        return all;
    }

    /** The unit as a {@link Result} shows it. */
    Unit describe(Role role) {
        return new Unit(
                place,
                role,
                source,
                use(),
                Set.copyOf(GpuFile.targets(code())),
                new Unit.KernelProviders(
                        BinaryUnit.kernelLibraries(libraries), compiler == null ? null : compiler.name()),
                runtime.names(),
                callsRuntime(),
                notSupplied);
    }
}
