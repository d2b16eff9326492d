package org.rocmaudit.internal.archive;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.run.SimulatedTargets;
import org.rocmaudit.internal.archive.select.Scope;

/**
 * What an archive run is asked.
 *
 * @param overlay the suite whose ROCm sources are taken as uploaded; the scope's names then choose among those
 */
public record ArchiveOptions(
        ArchiveRequest request,
        Scope scope,
        boolean indexOnly,
        List<SimulatedTargets> pretences,
        @Nullable String overlay) {
    /** Which packages are audited. */
    Scope audited() {
        return overlay == null ? scope : new Scope(scope.all(), List.of(), scope.shard(), scope.field());
    }
}
