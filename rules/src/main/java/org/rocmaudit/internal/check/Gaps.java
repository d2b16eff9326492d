package org.rocmaudit.internal.check;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.text.Words;

/** The GPUs on which something fails, with the targets that brought each into question. */
final class Gaps {
    private final Map<GpuTarget, List<GpuTarget>> gpusByTarget = new TreeMap<>();
    private final Set<Obstacle> obstacles = new LinkedHashSet<>();

    void add(GpuTarget target, GpuTarget gpu, List<Obstacle> causes) {
        List<GpuTarget> gpus = gpusByTarget.computeIfAbsent(target, key -> new ArrayList<>());
        if (!gpus.contains(gpu)) {
            gpus.add(gpu);
        }
        obstacles.addAll(causes);
    }

    boolean isEmpty() {
        return gpusByTarget.isEmpty();
    }

    List<GpuTarget> gpus() {
        return gpusByTarget.values().stream()
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }

    Set<Obstacle> obstacles() {
        return obstacles;
    }

    /** A generic target is followed by the processors that it fails on, which are what people own. */
    String spelled() {
        return gpusByTarget.entrySet().stream()
                .map(each ->
                        each.getKey() + (each.getKey().isGeneric() ? " (" + Words.spaced(each.getValue()) + ")" : ""))
                .collect(joining(" "));
    }

    Finding explain(Finding finding) {
        return obstacles.isEmpty()
                ? finding
                : finding.with(
                        "why",
                        Words.firstFew(obstacles.stream()
                                .map(Obstacle::detail)
                                .distinct()
                                .toList()));
    }
}
