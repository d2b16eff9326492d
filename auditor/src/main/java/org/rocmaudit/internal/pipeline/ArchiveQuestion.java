package org.rocmaudit.internal.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.place.assemble.Pretence;
import org.rocmaudit.internal.read.apt.ArchiveRequest;
import org.rocmaudit.internal.read.apt.Scope;

/**
 * What an archive run is asked.
 *
 * @param overlay the suite whose ROCm sources are taken as uploaded; the scope's names then choose among those
 */
public record ArchiveQuestion(
        ArchiveRequest request,
        Scope scope,
        boolean indexOnly,
        List<Pretence> pretences,
        @Nullable String overlay) {
    /** Which packages are audited. */
    Scope audited() {
        return overlay == null ? scope : new Scope(scope.all(), List.of(), scope.shard(), scope.field());
    }
}
