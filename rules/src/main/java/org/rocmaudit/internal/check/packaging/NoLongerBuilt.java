package org.rocmaudit.internal.check.packaging;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.Dependencies;

/** Cruft: a binary package that stays in its suite after its source stopped building it. */
public final class NoLongerBuilt extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Dependencies.Listing listing = audit.subject().listing();
        String version = listing.droppedBy();
        if (version != null) {
            String users =
                    listing.users().isEmpty() ? "no package of another source" : String.join(", ", listing.users());
            report.accept(finding("its source no longer builds it")
                    .with("as of", version)
                    .with(Evidence.NEEDED_BY, users)
                    .fix("ask for its removal, once nothing depends on it"));
        }
    }
}
