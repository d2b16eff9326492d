package org.rocmaudit.internal.check.kernels;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A target without some of the kernels that the host registers, or that the bundle's other targets have. */
public final class KernelMissing extends Rule {

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.inventory().gpuFiles()) {
            Map<GpuTarget, SortedSet<String>> absent = new TreeMap<>();
            for (DeviceCode code : file.builtCode()) {
                if (!code.summary().absent().isEmpty()) {
                    absent.computeIfAbsent(code.target().withoutGenericVersion(), key -> new TreeSet<>())
                            .addAll(code.summary().absent());
                }
            }
            Map<List<String>, List<GpuTarget>> targetsByNames = new LinkedHashMap<>();
            absent.forEach((target, names) -> targetsByNames
                    .computeIfAbsent(List.copyOf(names), key -> new ArrayList<>())
                    .add(target));
            targetsByNames.forEach((names, targets) -> report.accept(describe(file, names, targets)));
        }
    }

    private Finding describe(GpuFile file, List<String> names, List<GpuTarget> targets) {
        List<Evidence> listed = names.stream()
                .limit(Words.FIRST_FEW)
                .map(name -> new Evidence("kernel", name))
                .toList();
        String kernels = Words.count(names.size(), "kernel");
        return finding(file.node(), targets, lacking -> "lacks " + kernels + " on " + Words.spaced(lacking))
                .withAmount(names.size())
                .withParts(names)
                .with(listed)
                .with(
                        "and",
                        names.size() > listed.size()
                                ? (names.size() - listed.size()) + " more, which 'rocm-audit list --kernels' shows"
                                : null)
                .fix(
                        "put any #if inside a kernel's body, not around the kernel, so that the host and all GPUs get the same kernels");
    }
}
