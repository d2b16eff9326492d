package org.rocmaudit.internal.model.result;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * Whether one unit runs on one GPU. It does unless there is an obstacle.
 *
 * @param chosen the entry of the unit's own code that the runtime would load
 */
public record Verdict(
        Unit unit, GpuTarget gpu, @Nullable DeviceCode chosen, List<Obstacle> obstacles, List<Remark> remarks) {
    public Verdict {
        obstacles = List.copyOf(obstacles);
        remarks = List.copyOf(remarks);
    }

    public Node place() {
        return unit.place();
    }

    public Answer answer() {
        Answer worst = Answer.YES;
        for (Obstacle obstacle : obstacles) {
            worst = worst.orWorse(obstacle.cause().answer());
        }
        return worst;
    }

    /** The answer if the dependencies that were not supplied are taken on trust. */
    public Answer ownAnswer() {
        Answer worst = Answer.YES;
        for (Obstacle obstacle : obstacles) {
            if (obstacle.cause().scope() != Cause.Scope.DEPENDENCY_NOT_SEEN) {
                worst = worst.orWorse(obstacle.cause().answer());
            }
        }
        return worst;
    }

    /** Null where the unit has no kernels for the GPU. */
    public @Nullable KernelRoute via() {
        if (chosen != null) {
            return KernelRoute.of(chosen, gpu);
        }
        if (unit.source() == KernelSource.RUN_TIME || unit.kernelsFrom().compiler() != null) {
            return KernelRoute.RUN_TIME;
        }
        return unit.source() == KernelSource.INHERITED ? KernelRoute.INHERITED : null;
    }

    /** The same verdict with only the obstacles of some causes. */
    public Verdict keeping(Predicate<Cause> cause) {
        List<Obstacle> kept =
                obstacles.stream().filter(each -> cause.test(each.cause())).toList();
        return new Verdict(unit, gpu, chosen, kept, remarks);
    }

    /** Whether the fault lies in the unit itself, and not in a library that it loads. */
    public boolean isOwn(Obstacle obstacle) {
        return obstacle.file().equals(place());
    }

    public boolean hasOwn(Predicate<Cause> cause) {
        return obstacles.stream().anyMatch(obstacle -> isOwn(obstacle) && cause.test(obstacle.cause()));
    }

    /** The names of the libraries that stop it. */
    public List<String> limitedBy() {
        return obstacles.stream()
                .filter(obstacle -> !isOwn(obstacle))
                .map(obstacle -> obstacle.file().name())
                .distinct()
                .toList();
    }
}
