package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.place.Dependencies;

/** Cruft: a binary package that stays in its suite after its source stopped building it. */
final class NoLongerBuilt extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Dependencies.Listing listing =
                audit.subject().surroundings().dependencies().listing();
        String version = listing.droppedBy();
        if (version != null) {
            report.accept(finding("its source no longer builds it")
                    .with("as of", version)
                    .with(
                            "needed by",
                            listing.users().isEmpty()
                                    ? "no package of another source"
                                    : String.join(", ", listing.users()))
                    .fix("ask for its removal, once nothing depends on it"));
        }
    }
}
