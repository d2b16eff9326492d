package org.rocmaudit.internal.report.json;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.place.assemble.Pruned;

/**
 * What --without took away.
 *
 * @param unmatched the patterns that matched nothing
 */
public record PrunedReport(int files, long bytes, List<String> unmatched) {
    public static @Nullable PrunedReport of(@Nullable Pruned pruned) {
        return pruned == null ? null : new PrunedReport(pruned.files(), pruned.bytes(), pruned.unmatched());
    }
}
