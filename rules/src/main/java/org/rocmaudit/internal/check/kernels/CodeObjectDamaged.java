package org.rocmaudit.internal.check.kernels;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.finding.Finding;

/** A loadable code object that ROCr cannot read. */
public final class CodeObjectDamaged extends Rule {
    private static final String FIX =
            "ship linked code objects, and keep strip and objcopy away from them (dh_strip -X.hsaco -X.co)";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.inventory().gpuFiles()) {
            for (DeviceCode code : GpuFile.entriesIn(file.node())) {
                if (code.damage() != null) {
                    report.accept(finding(file.node(), "a code object " + code.damage())
                            .fix(FIX));
                }
            }
        }
    }
}
