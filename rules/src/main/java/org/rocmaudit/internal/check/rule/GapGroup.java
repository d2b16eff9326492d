package org.rocmaudit.internal.check.rule;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** Gaps that make one finding, because they have the same place and the same file is at fault. */
public record GapGroup(List<Gap> gaps) {
    private record Key(@Nullable String place, @Nullable Node faultyLibrary, Object kind) {}

    public static List<GapGroup> among(Stream<Gap> gaps) {
        return among(gaps, gap -> "");
    }

    /** Gaps stay apart where {@code kind} differs. */
    public static List<GapGroup> among(Stream<Gap> gaps, Function<Gap, Object> kind) {
        Map<Key, List<Gap>> groups = gaps.collect(Collectors.groupingBy(
                gap -> new Key(gap.place(), gap.isOwn() ? null : gap.obstacle().file(), kind.apply(gap)),
                LinkedHashMap::new,
                Collectors.toList()));
        return groups.values().stream().map(GapGroup::new).toList();
    }

    public Gap first() {
        return gaps.get(0);
    }

    /** The targets that were required, which may be generic. */
    public List<GpuTarget> targets() {
        return gaps.stream().map(Gap::target).distinct().sorted().toList();
    }

    /** The required targets as compilers spell them, without a generic version. */
    public List<GpuTarget> ids() {
        return targets().stream()
                .map(GpuTarget::withoutGenericVersion)
                .distinct()
                .toList();
    }

    public List<GpuTarget> processors() {
        return targets().stream()
                .map(target -> GpuTarget.of(target.processor()))
                .distinct()
                .toList();
    }

    public List<GpuTarget> gpus() {
        return gaps.stream().map(Gap::gpu).distinct().sorted().toList();
    }

    /** The names of the files in a group of alternatives; empty if the place is a single file. */
    List<String> members() {
        return gaps.stream()
                .map(Gap::file)
                .filter(file -> file != null && !file.shippedPath().equals(first().place()))
                .map(Node::name)
                .distinct()
                .toList();
    }

    /** Groups GPUs by the required target that covers them, such as gfx1100 and gfx1101 under gfx11-generic. */
    public SortedMap<GpuTarget, List<GpuTarget>> byTarget(List<GpuTarget> gpus) {
        Map<GpuTarget, GpuTarget> targetOfGpu = new HashMap<>();
        gaps.forEach(gap -> targetOfGpu.putIfAbsent(gap.gpu(), gap.target()));
        return gpus.stream()
                .collect(Collectors.groupingBy(
                        gpu -> targetOfGpu.getOrDefault(gpu, gpu), TreeMap::new, Collectors.toList()));
    }

    /** Such as "gfx90a gfx11-generic (gfx1103)": people know their GPU, and seldom its generic target. */
    public static String spelled(Map<GpuTarget, List<GpuTarget>> byTarget) {
        return byTarget.entrySet().stream()
                .map(each -> each.getKey()
                        + (each.getValue().contains(each.getKey()) ? "" : " (" + Words.spaced(each.getValue()) + ")"))
                .collect(joining(" "));
    }
}
