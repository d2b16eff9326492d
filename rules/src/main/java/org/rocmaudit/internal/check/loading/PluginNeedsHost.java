package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A library that loads only inside a program that has its dependencies loaded already. */
public final class PluginNeedsHost extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Loading loading : audit.closures().loadings()) {
            Loading.HostDependency hosted = loading.hosted();
            if (hosted == null) {
                continue;
            }
            String names = Words.firstFew(hosted.names());
            if (hosted.host() == null) {
                report.accept(finding(loading.binary(), "loads only where something else brings " + names)
                        .fix("none is needed, if Depends leaves that out on purpose"));
            } else {
                report.accept(
                        finding(loading.binary(), "finds " + names + " only inside a host such as " + hosted.host())
                                .fix("none is needed, unless other programs should open it; then give it a RUNPATH"));
            }
        }
    }
}
