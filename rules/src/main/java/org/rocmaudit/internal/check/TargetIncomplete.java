package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.Fit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.text.Words;

/** A host binary in which only some translation units were built for a target. */
final class TargetIncomplete extends Rule {
    private static final String FIX = "compile every translation unit with the same --offload-arch list";

    TargetIncomplete() {
        super("target-incomplete", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.gpuFiles()) {
            // A split library's gaps are kpack-missing.
            if (file.isHostBinary() && file.node().facts().kpack() == null) {
                gaps(file.kernelGroups(), audit.table())
                        .forEach(gap -> report.accept(finding(file.node(), gap).fix(FIX)));
            }
        }
    }

    private static List<String> gaps(List<CodeGroup> groups, TargetTable table) {
        Map<List<String>, Set<String>> targetsByGap = new LinkedHashMap<>();
        for (GpuTarget target : GpuFile.targets(GpuFile.entries(groups.stream()))) {
            List<String> failing = target.isAmd() && !target.isAmdSpirv()
                    ? Fit.ofBundles(groups, table.inDefaultMode(target), table).lacking()
                    : List.of();
            if (!failing.isEmpty()) {
                targetsByGap
                        .computeIfAbsent(failing, key -> new LinkedHashSet<>())
                        .add(target.id());
            }
        }
        List<String> gaps = new ArrayList<>();
        targetsByGap.forEach((failing, targets) ->
                gaps.add(failing.size() + " of " + groups.size() + " bundles with kernels cannot serve "
                        + Words.spaced(targets) + " (" + Words.firstFew(failing) + ")"));
        return gaps;
    }
}
