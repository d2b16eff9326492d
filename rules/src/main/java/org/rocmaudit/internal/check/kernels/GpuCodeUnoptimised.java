package org.rocmaudit.internal.check.kernels;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** Kernels that were compiled at -O0. */
public final class GpuCodeUnoptimised extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (!audit.declaration().buildSpec().map(SourceBuildSpec::optimises).orElse(true)) {
            return;
        }
        for (GpuFile file : audit.inventory().gpuFiles()) {
            List<DeviceCode> slow = file.builtCode().stream()
                    .filter(code -> code.summary().quality() == KernelSummary.Quality.UNOPTIMISED)
                    .toList();
            if (!slow.isEmpty()) {
                GpuTarget first = slow.get(0).target();
                // Each target has a copy of the same kernels, so only one target's are counted.
                long kernels = countKernels(slow, first);
                long all = countKernels(file.builtCode(), first);

                report.accept(finding(file.node(), "its GPU kernels were compiled without optimisation (-O0)")
                        .withAmount(kernels)
                        .with("kernels", kernels + " of " + all)
                        .with("targets", Words.spaced(GpuFile.targets(slow)))
                        .fix("pass -O2 to the HIP compiler: with CMake in CMAKE_HIP_FLAGS, or in debian/rules with"
                                + " 'export HIPFLAGS += -O2'"));
            }
        }
    }

    private static long countKernels(List<DeviceCode> code, GpuTarget target) {
        return code.stream()
                .filter(each -> each.target().equals(target))
                .mapToLong(each -> Math.max(0, each.kernels()))
                .sum();
    }
}
