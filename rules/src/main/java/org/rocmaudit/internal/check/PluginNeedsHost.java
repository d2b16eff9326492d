package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.ClosureReview;
import org.rocmaudit.internal.text.Words;

/** A library that loads only inside a program that has its dependencies loaded already. */
final class PluginNeedsHost extends Rule {
    PluginNeedsHost() {
        super("plugin-needs-host", Severity.INFO);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Causes causes = new Causes();
        for (ClosureReview.Plugin plugin : audit.closures().plugins()) {
            causes.add(
                    "finds " + Words.firstFew(plugin.names()) + " only inside a host such as " + plugin.host(),
                    plugin.library());
        }
        causes.report(this, "nothing, unless other programs should open it; then give it a RUNPATH", report);
    }
}
