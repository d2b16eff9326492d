package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.model.finding.Finding;

/** A library that is found but lacks a symbol version that its user needs. */
public final class SymbolVersionMissing extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (ClosureReview.Failure failure : audit.closures().failures()) {
            if (failure.fault() instanceof LoadFault.VersionsMissing missing) {
                report.accept(finding(failure)
                        .withDetail(missing.library().name())
                        .withAmount(missing.versions().size())
                        .withParts(missing.versions())
                        .fix("ship a newer library, or build against the one that is there"));
            }
        }
    }
}
