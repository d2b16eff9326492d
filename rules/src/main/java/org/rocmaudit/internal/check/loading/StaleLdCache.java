package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.finding.Finding;

/** A library that ld.so.conf reaches and the cache does not list. */
public final class StaleLdCache extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {

        for (ClosureReview.Detour detour : audit.closures().detours()) {
            Attempt found = detour.found();
            if (found.via() == Via.STALE_CACHE) {
                report.accept(
                        finding(found.file(), "is needed and reachable through ld.so.conf, but is not in ld.so.cache")
                                .fix("run ldconfig after installing it; ld.so reads only the cache"));
            }
        }
    }
}
