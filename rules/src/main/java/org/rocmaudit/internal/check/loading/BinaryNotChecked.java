package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Cause;

/** A binary for musl, whose loader is not modelled. */
public final class BinaryNotChecked extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Loading loading : audit.closures().skipped()) {
            if (loading.skip() == Loading.Skip.MUSL) {
                report.accept(
                        finding(loading.binary(), "is built for musl libc, and only binaries for glibc can be checked")
                                .fix(Cause.NOT_CHECKED.remedy()));
            }
        }
    }
}
