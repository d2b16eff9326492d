package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.model.finding.Finding;

/** A file whose headers make the kernel or ld.so refuse it, or crash. */
public final class BinaryUnloadable extends Rule {

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (ClosureReview.Failure failure : audit.closures().failures()) {
            if (failure.fault() instanceof LoadFault.Unloadable unloadable) {
                Finding finding = unloadable.file().equals(failure.place())
                        ? finding(failure.place(), unloadable.defect())
                        : finding(failure);
                report.accept(finding.fix(unloadable.remedy()));
            }
        }
    }
}
