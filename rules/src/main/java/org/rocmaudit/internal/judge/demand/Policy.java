package org.rocmaudit.internal.judge.demand;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * The user's options that decide how subjects are judged.
 *
 * @param field another control field to audit, against all vendors' targets
 */
public record Policy(
        TargetTable table, Demand demand, @Nullable String field, HostSystem host, long maxSize) {
    public Policy(TargetTable table, List<GpuTarget> expected, @Nullable String field, HostSystem host, long maxSize) {
        this(
                table,
                new Demand(expected, List.of(), null, GpuUse.NONE, /* onlyPlatformUsesGpu= */ false),
                field,
                host,
                maxSize);
    }

    public Policy with(Demand other) {
        return new Policy(table, other, field, host, maxSize);
    }

    /** Whether the audited field can list this target. ROCm's field lists only AMD targets. */
    public boolean covers(GpuTarget target) {
        return target.isAmd() || (field != null && !RocmField.isRocmField(field));
    }
}
