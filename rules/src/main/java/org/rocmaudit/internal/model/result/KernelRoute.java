package org.rocmaudit.internal.model.result;

import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.target.GpuTarget;

/** How something gets its kernels for a GPU, from most to least direct. Whether it runs is another matter. */
public enum KernelRoute {
    NATIVE,
    GENERIC,
    /** Through code for another processor of the same family, which a patched runtime accepts. */
    SIBLING,
    SPIRV,
    RUN_TIME,
    INHERITED;

    public static KernelRoute of(DeviceCode code, GpuTarget gpu) {
        if (code.target().isAmdSpirv()) {
            return SPIRV;
        }
        if (code.target().isGeneric()) {
            return GENERIC;
        }
        return gpu.isGeneric() || code.target().processor().equals(gpu.processor()) ? NATIVE : SIBLING;
    }
}
