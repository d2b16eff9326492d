package org.rocmaudit.internal.model.result;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.verdict.BinaryUnit;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * Whether one unit runs on one GPU, and why not. Every rule, command and report derives from this.
 *
 * @param chosen the entry of its own code that would be loaded
 */
public record Verdict(
        UnitFacts unit, GpuTarget gpu, @Nullable DeviceCode chosen, List<Obstacle> obstacles) {
    public Node place() {
        return unit.place();
    }

    public Answer answer() {
        return worst(null);
    }

    /** The answer where dependencies that were not supplied are taken on trust. */
    public Answer ownAnswer() {
        return worst(Obstacle.Cause.DEPENDENCY_NOT_SUPPLIED);
    }

    private Answer worst(Obstacle.@Nullable Cause trusted) {
        Answer worst = Answer.YES;
        for (Obstacle each : obstacles) {
            Answer answer =
                    switch (each.cause()) {
                        case SOME_BUNDLES_LACK, SHARED_FILE_LACKS, RUNTIME_REFUSES_SOME_BUNDLES -> Answer.PARTLY;
                        default -> each.cause().isDoubt() ? Answer.UNKNOWN : Answer.NO;
                    };
            worst = each.cause() != trusted && answer.compareTo(worst) > 0 ? answer : worst;
        }
        return worst;
    }

    /** Null where it has no kernels for the GPU. */
    public @Nullable KernelRoute via() {
        if (chosen != null) {
            return KernelRoute.of(chosen, gpu);
        }
        if (unit.source() == KernelSource.RUN_TIME || unit.compiler() != null) {
            return KernelRoute.RUN_TIME;
        }
        return unit.source() == KernelSource.INHERITED ? KernelRoute.INHERITED : null;
    }

    /** Whether it, or for a wrapper its libraries, were built for the GPU. */
    public boolean isForThisGpu() {
        return chosen != null
                || (unit.source() == KernelSource.INHERITED
                        && obstacles.stream().noneMatch(each -> each.cause().isGap()));
    }

    /** The same verdict with only some of its obstacles. */
    public Verdict keeping(Predicate<Obstacle.Cause> cause) {
        return new Verdict(
                unit,
                gpu,
                chosen,
                obstacles.stream().filter(each -> cause.test(each.cause())).toList());
    }

    public boolean isOwn(Obstacle obstacle) {
        return obstacle.file().equals(place());
    }

    /** Whether the file itself, its libraries aside, has such an obstacle. */
    public boolean hasOwn(Predicate<Obstacle.Cause> cause) {
        return obstacles.stream().anyMatch(obstacle -> isOwn(obstacle) && cause.test(obstacle.cause()));
    }

    /** The libraries that stop it. */
    public List<String> limitedBy() {
        return obstacles.stream()
                .filter(obstacle -> !isOwn(obstacle))
                .map(obstacle -> obstacle.file().name())
                .distinct()
                .toList();
    }

    public String reason() {
        if (obstacles.isEmpty()) {
            return Stream.concat(Stream.of(describeWay()), remarks().stream()).collect(joining("; "));
        }
        // A doubt adds nothing to what is known to fail.
        Stream<String> own = obstacles.stream()
                .filter(each -> isOwn(each) && !(each.cause().isDoubt() && answer().fails()))
                .map(Obstacle::detail);
        String ofLibraries = obstacles.stream()
                .filter(obstacle -> !isOwn(obstacle))
                .map(obstacle -> obstacle.file().name() + " (" + obstacle.detail() + ")")
                .collect(joining(", "));
        return Stream.concat(own, Stream.ofNullable(ofLibraries.isEmpty() ? null : "limited by " + ofLibraries))
                .collect(joining("; "));
    }

    private List<String> remarks() {
        List<String> remarks = new ArrayList<>(0);
        if (unit.source() == KernelSource.INCIDENTAL && unit.code().stream().noneMatch(DeviceCode::isForKernels)) {
            remarks.add("it has no kernels");
        }
        for (Kernels kernels : unit.kernels()) {
            for (String remark : kernels.offer(gpu, unit.runtime()).remarks()) {
                remarks.add(called(kernels.file()) + " " + remark);
            }
        }
        for (KernelImages images : unit.images()) {
            if (!images.serve(gpu, unit.runtime())) {
                remarks.add(called(images.library()) + " has no kernel images for this GPU");
            }
        }
        return remarks;
    }

    private String called(Node file) {
        return file.equals(place()) ? "it" : file.name();
    }

    private String describeWay() {
        if (chosen == null) {
            return via() == KernelRoute.RUN_TIME
                    ? "compiled at run time"
                            + (unit.compiler() == null
                                    ? ""
                                    : " by " + unit.compiler().name())
                    : "through " + Words.firstFew(BinaryUnit.wrapped(unit.libraries()));
        }
        GpuTarget target = chosen.target();
        return switch (KernelRoute.of(chosen, gpu)) {
            case SIBLING ->
                "through " + target + ", which " + unit.runtime().hip().title() + " accepts in its place";
            case SPIRV -> "through SPIR-V (amdgcnspirv)";
            case GENERIC -> "through " + target.id() + ", version " + target.genericVersion();
            default -> (chosen.form() == CodeForm.BITCODE ? "bitcode to be linked for " : "native code for ") + target;
        };
    }
}
