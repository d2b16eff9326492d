package org.rocmaudit.internal.model.result;

/** The answer to "will it run?", from best to worst. */
public enum Answer {
    YES,
    /** Something that would decide it was not supplied, or could not be read. */
    UNKNOWN,
    PARTLY,
    NO;

    public boolean fails() {
        return this == PARTLY || this == NO;
    }

    public Answer orWorse(Answer other) {
        return other.compareTo(this) > 0 ? other : this;
    }
}
