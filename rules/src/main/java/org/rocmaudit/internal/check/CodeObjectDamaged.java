package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.GpuFile;

/** A loadable code object that ROCr cannot read. */
final class CodeObjectDamaged extends Rule {
    CodeObjectDamaged() {
        super("code-object-damaged", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Causes causes = new Causes();
        for (GpuFile file : audit.gpuFiles()) {
            for (DeviceCode code : GpuFile.entries(file.node().facts().code().stream())) {
                if (code.damage() != null) {
                    causes.add("a code object " + code.damage(), file.node());
                }
            }
        }
        causes.report(this, "keep strip and similar tools away from code objects (dh_strip -X.hsaco -X.co)", report);
    }
}
