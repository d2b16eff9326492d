package org.rocmaudit.internal.judge.verdict;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.RuntimePart;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;

/**
 * Something that gets a verdict: a host binary with what it loads, or code objects that lie together. It holds all
 * that does not depend on the GPU.
 *
 * @param place the binary, or the directory of the code objects
 * @param libraries the precompiled kernels in the libraries that it loads
 * @param runtime the one that its process would load
 * @param faults what stops it on every GPU
 * @param notSupplied what an answer about it rests on and did not have
 */
public record Unit(
        Node place,
        Source source,
        List<Kernels> libraries,
        GpuRuntime runtime,
        List<Obstacle> faults,
        List<String> notSupplied) {
    /** Where its kernels come from. */
    public sealed interface Source {}

    /** From the binary itself, or from the files beside it. PerTargetNames for other targets have the same family. */
    public record Own(Kernels kernels, @Nullable String variantFamily) implements Source {}

    /** From objects that some program loads on demand. */
    public record Loose(Kernels kernels, boolean perTarget) implements Source {}

    /** It has GPU code only in its plain data, or only without kernels. */
    public record Incidental(Kernels kernels) implements Source {}

    /** From a compiler on the user's machine, which it calls itself or through this library. */
    public record RunTime(@Nullable Node library) implements Source {}

    /** From libraries that it loads. */
    public record Inherited(List<String> libraries) implements Source {}

    /** From files that were not supplied. */
    public record Elsewhere(List<String> names) implements Source {}

    /** It reaches no kernels. */
    public record None() implements Source {}

    public Optional<Kernels> own() {
        if (source instanceof Own own) {
            return Optional.of(own.kernels());
        }
        if (source instanceof Loose loose) {
            return Optional.of(loose.kernels());
        }
        return source instanceof Incidental incidental ? Optional.of(incidental.kernels()) : Optional.empty();
    }

    public boolean usesGpu() {
        return !(source instanceof None);
    }

    /** Whether its runtime is worth naming: ROCr and the compilers load no HIP themselves. */
    public boolean callsRuntime() {
        return usesGpu() && (!isRuntime() || LibraryRole.is(RuntimePart.HIP, place.name()));
    }

    /** False for what is opened only on the GPU that it is for, if at all. */
    public boolean isMeantForAnyGpu() {
        return !isForeign()
                && (source instanceof Own own
                        ? own.variantFamily() == null
                        : source instanceof Loose loose && !loose.perTarget());
    }

    boolean isForeign() {
        return faults.stream().anyMatch(fault -> fault.cause() == Obstacle.Cause.FOREIGN_ARCHITECTURE);
    }

    boolean isProgram() {
        return place.elf().filter(elf -> elf.kind() == ElfKind.PROGRAM).isPresent();
    }

    /** HIP, ROCr and their compilers, whose own GPU code says nothing about their callers'. */
    boolean isRuntime() {
        return !(source instanceof Loose) && LibraryRole.isRuntimeOrCompiler(place.name());
    }

    Unit withoutKernels() {
        List<Obstacle> ofLoading =
                faults.stream().filter(fault -> fault.cause().stopsLoading()).toList();
        return new Unit(place, new None(), List.of(), runtime, ofLoading, notSupplied);
    }

    Unit withFault(Obstacle fault) {
        return new Unit(
                place,
                source,
                libraries,
                runtime,
                Stream.concat(Stream.of(fault), faults.stream()).toList(),
                notSupplied);
    }

    /** Its own kernels and those of its libraries. */
    public List<Kernels> kernels() {
        return Stream.concat(own().stream(), libraries.stream()).toList();
    }

    public Verdict on(GpuTarget gpu) {
        List<Obstacle> obstacles = new ArrayList<>(faults);
        if (usesGpu()) {
            runtime.refusing(gpu)
                    .ifPresent(part -> obstacles.add(new Obstacle(
                            requireNonNullElse(part.file(), place),
                            Obstacle.Cause.RUNTIME_REFUSES_GPU,
                            part.title() + " does not support " + gpu.processor())));
        }
        Kernels.Offer offer = own().map(kernels -> kernels.offer(gpu, runtime)).orElse(null);
        if (offer != null) {
            obstacles.addAll(offer.obstacles());
        }
        libraries.forEach(
                library -> obstacles.addAll(library.offer(gpu, runtime).obstacles()));
        return new Verdict(this, gpu, offer == null ? null : offer.chosen(), obstacles);
    }
}
