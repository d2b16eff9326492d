package org.rocmaudit.internal.analysis;

/** How something runs on a GPU, from best to worst. */
public enum Verdict {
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

    public boolean isWorseThan(Verdict other) {
        return compareTo(other) > 0;
    }
}
