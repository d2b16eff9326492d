package org.rocmaudit.internal.cli;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.output.RunStatus;

/** Collects what happened in a run, and decides its exit code. The codes are lintian's. */
final class Exit {
    private static final int PASSED = 0;
    private static final int COULD_NOT_AUDIT = 1;
    private static final int FINDINGS = 2;

    /** What can keep a run from passing. Where several happen, the one that stands first here wins. */
    enum Event {
        /** Bad usage, or a failure that ended the run. */
        ABORTED(COULD_NOT_AUDIT),
        /** An input or a binary could not be read or checked, so the findings may be incomplete. */
        INPUT_UNREAD(COULD_NOT_AUDIT),
        OUTPUT_NOT_WRITTEN(COULD_NOT_AUDIT),
        /** The inputs do not tell whether the answer is yes. */
        ANSWER_UNKNOWN(COULD_NOT_AUDIT),
        /** A finding fails the run, or the answer is no. */
        FAILED(FINDINGS),
        /** The kernels for an expected target were not supplied. Supplying them could not undo a known failure. */
        TARGET_UNPROVED(COULD_NOT_AUDIT);

        private final int code;

        Event(int code) {
            this.code = code;
        }
    }

    private final Set<Event> events = EnumSet.noneOf(Event.class);

    void note(Event event) {
        events.add(event);
    }

    boolean has(Event event) {
        return events.contains(event);
    }

    void noteIf(boolean happened, Event event) {
        if (happened) {
            note(event);
        }
    }

    void note(RunStatus status) {
        switch (status) {
            case INCOMPLETE -> note(Event.INPUT_UNREAD);
            case FAILED -> note(Event.FAILED);
            case NOT_PROVED -> note(Event.TARGET_UNPROVED);
            case PASSED -> {}
        }
    }

    /** Notes the things that could not be read, and names each on standard error. */
    void reportUnread(List<String> unread, Terminal terminal) {
        unread.forEach(terminal::say);
        noteIf(!unread.isEmpty(), Event.INPUT_UNREAD);
    }

    /** What the events so far come to. The last line of a report says this, so that it agrees with the exit code. */
    RunStatus status() {
        if (events.isEmpty()) {
            return RunStatus.PASSED;
        }
        return switch (Collections.min(events)) {
            case ABORTED, INPUT_UNREAD, OUTPUT_NOT_WRITTEN -> RunStatus.INCOMPLETE;
            case ANSWER_UNKNOWN, TARGET_UNPROVED -> RunStatus.NOT_PROVED;
            case FAILED -> RunStatus.FAILED;
        };
    }

    int code() {
        return events.isEmpty() ? PASSED : Collections.min(events).code;
    }
}
