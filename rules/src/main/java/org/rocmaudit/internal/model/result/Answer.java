package org.rocmaudit.internal.model.result;

/** The answer to "will it run?", from best to worst. */
public enum Answer {
    YES,
    /** What would decide it was not supplied, or not read. */
    UNKNOWN,
    PARTLY,
    NO;

    public boolean fails() {
        return this == PARTLY || this == NO;
    }
}
