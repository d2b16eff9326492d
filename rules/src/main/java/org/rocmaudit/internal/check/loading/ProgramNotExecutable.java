package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;

/** A program that the kernel would not start, for want of its execute bit. */
public final class ProgramNotExecutable extends Rule {
    private static final String FIX = "chmod +x it, and pack it in a way that keeps modes";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        String message = "is a program, but has no execute bit";
        for (ClosureReview.Failure failure : audit.closures().failures()) {
            if (failure.fault() instanceof LoadFault.NotExecutable fault) {
                Finding finding =
                        fault.file().equals(failure.place()) ? finding(failure.place(), message) : finding(failure);
                report.accept(finding.fix(FIX));
            }
        }
        // Any other program may be a template or test data. Rules.check drops this warning where it repeats an error.
        for (Loading loading : audit.closures().loadings()) {
            if (loading.binary().elf().orElseThrow().kind() == ElfKind.PROGRAM
                    && loading.binary().entry().lacksExecuteBit()) {
                report.accept(finding(loading.binary(), message).fix(FIX).withSeverity(Severity.WARNING));
            }
        }
    }
}
