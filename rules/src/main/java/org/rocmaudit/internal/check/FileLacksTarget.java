package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.Fit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.PerTargetNames;
import org.rocmaudit.internal.text.Words;

/** One host binary without a declared target that the package has elsewhere. */
final class FileLacksTarget extends Rule {
    private static final String FIX = "build this file for the same targets as the rest of the package";

    FileLacksTarget() {
        super("file-lacks-target", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        List<GpuTarget> shipped = audit.comparableDeclared().stream()
                .filter(target -> target.isAmd() && Selection.serves(audit.builtCode(), target, audit.table()))
                .toList();
        for (GpuFile file : audit.gpuFiles()) {
            if (!file.isHostBinary()
                    || file.kernelGroups().isEmpty()
                    || PerTargetNames.family(file).isPresent()) {
                continue;
            }

            List<GpuTarget> lacking = shipped.stream()
                    .filter(target -> Fit.ofBundles(file.kernelGroups(), target, audit.table())
                            .isAbsent())
                    .toList();
            if (!lacking.isEmpty()) {
                report.accept(
                        finding(file.node(), "has no code for " + Words.spaced(lacking) + ", which other files have")
                                .fix(FIX));
            }
        }
    }
}
