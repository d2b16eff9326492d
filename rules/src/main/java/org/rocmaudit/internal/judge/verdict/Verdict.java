package org.rocmaudit.internal.judge.verdict;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.kernels.Answer;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.kernels.Outcome;
import org.rocmaudit.internal.text.Words;

/**
 * Whether one unit runs on one GPU, and why not. Every rule, command and report derives from this.
 *
 * @param chosen the entry of its own code that would be loaded
 */
public record Verdict(Unit unit, GpuTarget gpu, @Nullable DeviceCode chosen, List<Obstacle> obstacles) {
    public Node place() {
        return unit.place();
    }

    public Outcome outcome() {
        // An unknown is no excuse for what is known to fail.
        return obstacles.stream()
                .map(obstacle -> obstacle.cause().outcome())
                .max(Comparator.naturalOrder())
                .orElseGet(this::way);
    }

    private Outcome way() {
        if (chosen != null) {
            return Outcome.of(chosen, gpu);
        }
        if (unit.source() instanceof Unit.RunTime) {
            return Outcome.RUN_TIME;
        }
        return unit.source() instanceof Unit.Inherited ? Outcome.INHERITED : Outcome.UNKNOWN;
    }

    public Answer answer() {
        return outcome().answer();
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
            return describeWay();
        }
        List<String> parts = obstacles.stream()
                .filter(this::isOwn)
                .map(Obstacle::detail)
                .collect(Collectors.toCollection(ArrayList::new));
        if (!limitedBy().isEmpty()) {
            parts.add("limited by "
                    + obstacles.stream()
                            .filter(obstacle -> !isOwn(obstacle))
                            .map(obstacle -> obstacle.file().name() + " (" + obstacle.detail() + ")")
                            .collect(joining(", ")));
        }
        return String.join("; ", parts);
    }

    private String describeWay() {
        if (chosen != null) {
            GpuTarget target = chosen.target();
            return switch (Outcome.of(chosen, gpu)) {
                case SIBLING ->
                    "through " + target + ", which " + unit.runtime().hip().title() + " accepts in its place";
                case SPIRV -> "through SPIR-V (amdgcnspirv)";
                case GENERIC -> "through " + target.id() + ", version " + target.genericVersion();
                default -> "native code for " + target;
            };
        }
        if (unit.source() instanceof Unit.RunTime compiled) {
            return "compiled at run time"
                    + (compiled.library() == null
                            ? ""
                            : " by " + compiled.library().name());
        }
        if (unit.source() instanceof Unit.Inherited inherited) {
            return "through " + Words.firstFew(inherited.libraries());
        }
        return unit.source() instanceof Unit.Elsewhere elsewhere
                ? "its kernels are in " + Words.firstFew(elsewhere.names())
                : "its directory holds no code object";
    }
}
