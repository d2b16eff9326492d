package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.KernelSource;
import org.rocmaudit.internal.text.Words;

/** A field on a package that has nothing to do with a GPU. */
final class FieldWithoutGpuCode extends AbsenceRule {
    FieldWithoutGpuCode() {
        super("field-without-gpu-code", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        if (!audit.declared().isEmpty() && audit.kernelSource() == KernelSource.NONE && !audit.isDevelopmentPackage()) {
            report.accept(finding("declares " + Words.count(audit.declared().size(), "target")
                            + " but holds no GPU code and links no ROCm library")
                    .with("declared", Words.spaced(audit.declared()))
                    .fix("check that the build really enabled HIP, or drop the field from this package"));
        }
    }
}
