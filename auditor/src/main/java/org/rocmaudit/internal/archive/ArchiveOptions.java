package org.rocmaudit.internal.archive;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.run.SimulatedTargets;
import org.rocmaudit.internal.archive.select.Scope;

/**
 * The options of an archive run.
 *
 * @param simulations the --pretend options
 * @param overlay the suite whose ROCm sources are taken as uploaded; the scope's names then choose among those
 * @param draftsBugs whether it is worth reading the indexes of the other architectures, which drafts name
 */
public record ArchiveOptions(
        ArchiveRequest request,
        Scope scope,
        boolean indexOnly,
        List<SimulatedTargets> simulations,
        @Nullable String overlay,
        boolean draftsBugs) {
    /** With an overlay, the names choose among the uploads, and so do not narrow the audit. */
    Scope auditedScope() {
        return overlay == null ? scope : new Scope(scope.all(), List.of(), scope.shard(), scope.field());
    }
}
