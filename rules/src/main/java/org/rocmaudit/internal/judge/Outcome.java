package org.rocmaudit.internal.judge;

/** How something runs on a GPU, from best to worst. */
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

    public boolean runs() {
        return compareTo(INHERITED) <= 0;
    }

    public boolean isWorseThan(Outcome other) {
        return compareTo(other) > 0;
    }
}
