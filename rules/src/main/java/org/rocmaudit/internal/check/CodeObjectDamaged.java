package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;

/** A loadable code object that ROCr cannot read. */
final class CodeObjectDamaged extends Rule {
    private static final String FIX =
            "ship linked code objects, and keep strip and objcopy away from them (dh_strip -X.hsaco -X.co)";

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.gpuFiles()) {
            for (DeviceCode code : GpuFile.entries(file.node().facts().code().stream())) {
                if (code.damage() != null) {
                    report.accept(finding(file.node(), "a code object " + code.damage())
                            .fix(FIX));
                }
            }
        }
    }
}
