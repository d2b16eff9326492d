package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;

/** Cruft: a binary package that stays in its suite after its source stopped building it. */
final class NoLongerBuilt extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        String version = audit.subject().surroundings().dependencies().listing().droppedBy();
        if (version != null) {
            report.accept(finding("its source no longer builds it")
                    .with("as of", version)
                    .fix("ask for its removal, once nothing depends on it"));
        }
    }
}
