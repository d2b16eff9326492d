package org.rocmaudit.internal.model.subject;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * A GPU that is asked about.
 *
 * @param node its number in the kernel's topology; null for one that was only named
 * @param uuid as ROCR_VISIBLE_DEVICES spells it, or empty
 */
public record Device(GpuTarget target, @Nullable Integer node, String uuid) {
    public static Device named(GpuTarget target) {
        return new Device(target, null, "");
    }
}
