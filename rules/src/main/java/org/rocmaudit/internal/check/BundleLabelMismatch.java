package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;

/** An entry whose id names another target than its code object. */
final class BundleLabelMismatch extends Rule {
    private static final String FIX = "give the bundler its inputs in the order of its --targets list";

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.gpuFiles()) {
            for (DeviceCode code : GpuFile.entries(file.node().facts().code().stream())) {
                if (code.wrongLabel() != null) {
                    report.accept(finding(
                                    file.node(),
                                    "an entry labelled " + code.wrongLabel() + " holds code for "
                                            + code.target().id())
                            .about(code.wrongLabel())
                            .fix(FIX));
                }
            }
        }
    }
}
