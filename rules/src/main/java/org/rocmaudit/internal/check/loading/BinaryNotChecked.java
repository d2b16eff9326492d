package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Cause;

/** A binary for a loader of which there is no model. */
public final class BinaryNotChecked extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        audit.closures().skipped().stream()
                .filter(loading -> loading.skip() == Loading.Skip.MUSL)
                .forEach(loading ->
                        report.accept(finding(loading.binary(), "is for musl, so nothing shows that it loads")
                                .fix(Cause.NOT_CHECKED.remedy())));
    }
}
