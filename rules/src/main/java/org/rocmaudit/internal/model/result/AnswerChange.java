package org.rocmaudit.internal.model.result;

/** Whether an answer got worse or better. {@code diff}, {@code extract}, {@code --overlay} and {@code --pretend} all ask here. */
public enum AnswerChange {
    NONE,
    STARTS_RUNNING,
    STOPS_RUNNING,
    /** It fails now, and whether it ran before is not known. */
    MAY_STOP_RUNNING;

    public static AnswerChange between(Answer before, Answer after) {
        if (before.fails()) {
            return after == Answer.YES ? STARTS_RUNNING : NONE;
        }
        if (!after.fails()) {
            return NONE;
        }
        return before == Answer.YES ? STOPS_RUNNING : MAY_STOP_RUNNING;
    }

    public boolean mayBeALoss() {
        return this == STOPS_RUNNING || this == MAY_STOP_RUNNING;
    }
}
