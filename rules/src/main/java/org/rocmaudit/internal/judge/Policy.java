package org.rocmaudit.internal.judge;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.text.Glob;

/**
 * What the user holds subjects against.
 *
 * @param field another control field to audit, against all vendors' targets
 */
public record Policy(
        TargetTable table,
        List<GpuTarget> expected,
        @Nullable String field,
        List<Glob> systemLibraries,
        List<String> libraryPath) {

    /** Whether the audited field speaks of this target. */
    public boolean covers(GpuTarget target) {
        return target.isAmd() || (field != null && !DeclaredField.isRocmField(field));
    }
}
