package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;

/** Sorts the code objects that no library claims into units. */
final class LooseCode {
    private LooseCode() {}

    /**
     * Per-target objects in one directory, or in its per-target subdirectories, are alternatives. A file for several
     * processors is meant to serve them all, so it stands alone, as does one that the user named.
     */
    static List<Unit> of(List<GpuFile> files, Predicate<Node> named, GpuRuntime runtime) {
        List<Unit> units = new ArrayList<>();
        Map<Node, List<CodeGroup>> byDirectory = new LinkedHashMap<>();
        for (GpuFile file : files) {
            // rocFFT's database is only a cache: what it lacks is compiled on demand.
            List<CodeGroup> code = file.kernelGroups().stream()
                    .filter(group -> group.packing() != Packing.KERNEL_DATABASE)
                    .toList();
            Node node = file.node();
            if (code.isEmpty()) {
                continue;
            }
            if (named.test(node)
                    || (GpuFile.processors(GpuFile.entries(code.stream())).size() > 1
                            && !isPerTarget(node)
                            && !isPerTarget(node.parent()))) {
                units.add(unit(node, code, false, runtime));
            } else {
                byDirectory
                        .computeIfAbsent(directoryOf(node), directory -> new ArrayList<>())
                        .addAll(code);
            }
        }
        byDirectory.forEach((directory, code) -> units.add(unit(directory, code, true, runtime)));
        return units;
    }

    static Unit unit(Node place, List<CodeGroup> code, boolean perTarget, GpuRuntime runtime) {
        return new Unit(
                place,
                new Unit.Loose(Kernels.ofAlternatives(place, code), perTarget),
                List.of(),
                runtime,
                List.of(),
                List.of());
    }

    private static boolean isPerTarget(Node node) {
        return node.name().contains("gfx");
    }

    private static Node directoryOf(Node file) {
        for (Node above = file.parent(); !above.isRoot(); above = above.parent()) {
            if (isPerTarget(above)) {
                return above.parent();
            }
        }
        return file.parent();
    }
}
