package org.rocmaudit.internal.cli;

/** The exit codes, which are lintian's. */
final class Exit {
    static final int PASSED = 0;
    static final int COULD_NOT_AUDIT = 1;
    static final int FINDINGS = 2;

    private Exit() {}

    /** Unread input wins over findings. */
    static int of(boolean unread, boolean findings) {
        if (unread) {
            return COULD_NOT_AUDIT;
        }
        return findings ? FINDINGS : PASSED;
    }
}
