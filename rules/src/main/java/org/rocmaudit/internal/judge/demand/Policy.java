package org.rocmaudit.internal.judge.demand;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.RocmField;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.place.HostSystem;

/**
 * What the user holds subjects against.
 *
 * @param field another control field to audit, against all vendors' targets
 */
public record Policy(
        TargetTable table,
        List<GpuTarget> expected,
        @Nullable String field,
        HostSystem host,
        long maxSize,
        Packaging packaging) {
    /**
     * What a package's own source asked of it.
     *
     * @param field a field that its stanza in debian/control asks for, and that dpkg may have dropped
     * @param targetCommand the command that gave the expected targets, where the user named none
     * @param mayLackGpuCode whether the source means it for something else than a GPU
     */
    public record Packaging(
            @Nullable AskedField field, @Nullable String targetCommand, boolean mayLackGpuCode) {
        static final Packaging UNKNOWN = new Packaging(null, null, false);
    }

    /** A field of debian/control, which dpkg copies into the package only if its name has the prefix XB-. */
    public record AskedField(String name, boolean hasPrefix) {}

    public Policy(TargetTable table, List<GpuTarget> expected, @Nullable String field, HostSystem host, long maxSize) {
        this(table, expected, field, host, maxSize, Packaging.UNKNOWN);
    }

    public Policy(TargetTable table, List<GpuTarget> expected, @Nullable String field, HostSystem host) {
        this(table, expected, field, host, Long.MAX_VALUE);
    }

    public Policy with(Packaging asked, List<GpuTarget> targets) {
        return new Policy(table, targets, field, host, maxSize, asked);
    }

    /** Whether the user has said which GPUs matter, and this target is for none of them. */
    public boolean disregards(GpuTarget target) {
        List<GpuTarget> gpus = table.gpusOf(target);
        return !expected.isEmpty()
                && expected.stream()
                        .flatMap(each -> table.gpusOf(each).stream())
                        .noneMatch(wanted -> gpus.stream().anyMatch(wanted::matches));
    }

    /** Whether the audited field speaks of this target. */
    public boolean covers(GpuTarget target) {
        return target.isAmd() || (field != null && !RocmField.isNamed(field));
    }
}
