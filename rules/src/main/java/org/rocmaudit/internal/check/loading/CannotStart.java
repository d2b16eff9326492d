package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.start.StartFailure;
import org.rocmaudit.internal.model.finding.Finding;

/** An image whose command a container runtime could not start, or whose user may not read what that needs. */
public final class CannotStart extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        StartFailure failure = audit.startup().failure();
        if (failure != null) {
            String cause = String.valueOf(failure.getMessage());
            report.accept(finding(cause).withDetail(cause).fix(failure.remedy()));
        }
    }
}
