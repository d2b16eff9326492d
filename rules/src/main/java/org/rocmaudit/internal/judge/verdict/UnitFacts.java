package org.rocmaudit.internal.judge.verdict;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.RuntimePart;

/**
 * Something that gets a verdict: a host binary with what it loads, a kernel file, or a directory of them. It holds all
 * that does not depend on the GPU.
 *
 * @param libraries the precompiled kernels in the libraries that it loads
 * @param images what it and those libraries can do without
 * @param compiler the library that compiles kernels for it, where it has no others
 * @param runtime the one that its process would load
 * @param faults what stands in its way on every GPU
 * @param notSupplied what an answer about it rests on and did not have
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
        List<String> notSupplied,
        Role role) {

    public GpuUse use() {
        if (source != KernelSource.NONE) {
            return isRuntime() ? GpuUse.RUNTIME : GpuUse.KERNELS;
        }
        return !isRuntime() && needed().stream().anyMatch(name -> LibraryRole.is(RuntimePart.HIP, name))
                ? GpuUse.CALLS_ONLY
                : GpuUse.NONE;
    }

    /** Where findings about its targets are placed. Alternatives share one place, which stays when one is added. */
    public String label() {
        return role instanceof Role.OneOf group ? group.place() : place.shippedPath();
    }

    /** Whether its runtime is worth naming: ROCr and the compilers load no HIP themselves. */
    public boolean callsRuntime() {
        return use() == GpuUse.KERNELS || LibraryRole.is(RuntimePart.HIP, place.name());
    }

    public boolean isForeign() {
        return faults.stream().anyMatch(fault -> fault.cause() == Obstacle.Cause.FOREIGN_ARCHITECTURE);
    }

    boolean isProgram() {
        return place.elf().filter(elf -> elf.kind() == ElfKind.PROGRAM).isPresent();
    }

    private boolean isRuntime() {
        return place.elf().isPresent() && LibraryRole.isRuntimeOrCompiler(place.name());
    }

    List<String> needed() {
        return place.elf().map(elf -> elf.linkage().needed()).orElse(List.of());
    }

    public List<DeviceCode> code() {
        return own == null ? List.of() : own.code();
    }

    /** Its own kernels and those of its libraries. */
    public List<Kernels> kernels() {
        return Stream.concat(Stream.ofNullable(own), libraries.stream()).toList();
    }

    UnitFacts with(Role newRole, List<Obstacle> newFaults) {
        return new UnitFacts(place, source, own, libraries, images, compiler, runtime, newFaults, notSupplied, newRole);
    }

    UnitFacts withoutKernels() {
        List<Obstacle> ofLoading =
                faults.stream().filter(fault -> fault.cause().stopsLoading()).toList();
        return new UnitFacts(
                place, KernelSource.NONE, null, List.of(), List.of(), null, runtime, ofLoading, notSupplied, role);
    }

    Verdict on(GpuTarget gpu, GpuRuntime loading, GpuEnvironment.@Nullable Fault ofEnvironment) {
        List<Obstacle> obstacles = new ArrayList<>(faults);
        if (source != KernelSource.NONE) {
            if (ofEnvironment != null) {
                obstacles.add(
                        0,
                        new Obstacle(
                                place,
                                ofEnvironment.malformedOverride()
                                        ? Obstacle.Cause.OVERRIDE_MALFORMED
                                        : Obstacle.Cause.ENVIRONMENT,
                                ofEnvironment.detail()));
            }
            loading.refusing(gpu)
                    .findFirst()
                    .ifPresent(part -> obstacles.add(new Obstacle(
                            requireNonNullElse(part.file(), place),
                            Obstacle.Cause.RUNTIME_REFUSES_GPU,
                            part.title() + " does not support " + gpu.processor())));
        }
        kernels().forEach(each -> obstacles.addAll(each.offer(gpu, loading).obstacles()));
        return new Verdict(
                this, gpu, own == null ? null : own.offer(gpu, loading).chosen(), obstacles);
    }
}
