package org.rocmaudit.internal.check.rule;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** The gaps of one place that have their cause in one file. They make one finding. */
public record GapGroup(List<Gap> gaps) {
    public static List<GapGroup> among(Stream<Gap> gaps) {
        return among(gaps, gap -> "");
    }

    /** Gaps stay apart where {@code kind} differs. */
    public static List<GapGroup> among(Stream<Gap> gaps, Function<Gap, Object> kind) {
        return gaps
                .collect(Collectors.groupingBy(
                        gap -> Arrays.asList(
                                gap.place(), gap.isOwn() ? null : gap.obstacle().file(), kind.apply(gap)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(GapGroup::new)
                .toList();
    }

    public Gap first() {
        return gaps.get(0);
    }

    /** What was asked for. */
    public List<GpuTarget> targets() {
        return gaps.stream().map(Gap::target).distinct().sorted().toList();
    }

    /** The same as compilers spell it, without a generic version. */
    public List<GpuTarget> ids() {
        return targets().stream().map(GpuTarget::asSpelled).distinct().toList();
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

    /** The files that a group has; none for any other place. */
    List<String> members() {
        return gaps.stream()
                .flatMap(gap -> Stream.ofNullable(gap.file()))
                .filter(file -> !file.shippedPath().equals(first().place()))
                .map(Node::name)
                .distinct()
                .toList();
    }

    /** Some GPUs, each under the target that brought it into question. */
    public SortedMap<GpuTarget, List<GpuTarget>> byTarget(List<GpuTarget> gpus) {
        return gpus.stream()
                .collect(Collectors.groupingBy(
                        gpu -> gaps.stream()
                                .filter(gap -> gap.gpu().equals(gpu))
                                .findFirst()
                                .map(Gap::target)
                                .orElse(gpu),
                        TreeMap::new,
                        Collectors.toList()));
    }

    /** A generic target is followed by the processors that it fails on, which are what people own. */
    public static String spelled(Map<GpuTarget, List<GpuTarget>> byTarget) {
        return byTarget.entrySet().stream()
                .map(each -> each.getKey()
                        + (each.getValue().contains(each.getKey()) ? "" : " (" + Words.spaced(each.getValue()) + ")"))
                .collect(joining(" "));
    }
}
