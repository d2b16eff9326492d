package org.rocmaudit.internal.check.kernels;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.KpackLink;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A split library audited without the package that holds its archives. */
public final class KpackExternal extends AbsenceRule {
    private static final String FIX = "add the device packages with --with to audit its targets";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (KpackLink link : audit.inventory().kpackLinks()) {
            if (link.mayBeElsewhere(audit.assumptions())) {
                report.accept(finding(
                                link.library(),
                                "its GPU code is in " + Words.firstFew(link.pathsFor("*")) + ", which was not supplied")
                        .fix(FIX));
            }
        }
    }
}
