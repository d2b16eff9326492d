package org.rocmaudit.internal.judge.kernels;

import org.rocmaudit.internal.facts.CodeForm;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.isa.GpuTarget;

/** How one binary runs on a GPU, from best to worst. */
public enum Outcome {
    NATIVE,
    GENERIC,
    /** Through code for another processor of the same family, which a patched runtime accepts. */
    SIBLING,
    SPIRV,
    RUN_TIME,
    INHERITED,
    /** What would decide it was not supplied. */
    UNKNOWN,
    UNLINKED,
    PARTIAL,
    NO;

    public static Outcome of(DeviceCode code, GpuTarget gpu) {
        if (code.form() == CodeForm.BITCODE) {
            return UNLINKED;
        }
        if (code.target().isAmdSpirv()) {
            return SPIRV;
        }
        if (code.target().isGeneric()) {
            return GENERIC;
        }
        return gpu.isGeneric() || code.target().processor().equals(gpu.processor()) ? NATIVE : SIBLING;
    }

    public Answer answer() {
        return switch (this) {
            case NATIVE, GENERIC, SIBLING, SPIRV, RUN_TIME, INHERITED -> Answer.YES;
            case UNKNOWN -> Answer.UNKNOWN;
            case PARTIAL -> Answer.PARTLY;
            case UNLINKED, NO -> Answer.NO;
        };
    }

    boolean isWorseThan(Outcome other) {
        return compareTo(other) > 0;
    }
}
