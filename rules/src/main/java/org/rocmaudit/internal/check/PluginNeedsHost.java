package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.ClosureReview;
import org.rocmaudit.internal.text.Words;

/** A library that loads only inside a program that has its dependencies loaded already. */
final class PluginNeedsHost extends Rule {
    private static final String FIX = "nothing, unless other programs should open it; then give it a RUNPATH";

    PluginNeedsHost() {
        super("plugin-needs-host", Severity.INFO);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (ClosureReview.Plugin plugin : audit.closures().plugins()) {
            report.accept(finding(
                            plugin.library(),
                            "finds " + Words.firstFew(plugin.names()) + " only inside a host such as " + plugin.host())
                    .fix(FIX));
        }
    }
}
