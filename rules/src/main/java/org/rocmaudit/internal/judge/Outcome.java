package org.rocmaudit.internal.judge;

import org.rocmaudit.internal.facts.CodeForm;
import org.rocmaudit.internal.facts.DeviceCode;

/** How one binary runs on a GPU, from best to worst. */
public enum Outcome {
    NATIVE,
    GENERIC,
    SPIRV,
    RUN_TIME,
    INHERITED,
    /** What would decide it was not supplied. */
    UNKNOWN,
    UNLINKED,
    PARTIAL,
    NO;

    static Outcome of(DeviceCode code) {
        if (code.form() == CodeForm.BITCODE) {
            return UNLINKED;
        }
        if (code.target().isAmdSpirv()) {
            return SPIRV;
        }
        return code.target().isGeneric() ? GENERIC : NATIVE;
    }

    public Answer answer() {
        return switch (this) {
            case NATIVE, GENERIC, SPIRV, RUN_TIME, INHERITED -> Answer.YES;
            case UNKNOWN -> Answer.UNKNOWN;
            case PARTIAL -> Answer.PARTLY;
            case UNLINKED, NO -> Answer.NO;
        };
    }

    boolean isWorseThan(Outcome other) {
        return compareTo(other) > 0;
    }
}
