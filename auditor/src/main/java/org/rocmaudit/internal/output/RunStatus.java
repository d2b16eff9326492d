package org.rocmaudit.internal.output;

/** What the findings of a run, or of one subject, come to. Where several apply, the one that stands first here wins. */
public enum RunStatus {
    /** Something could not be read or checked, so there may be more findings than the report has. */
    INCOMPLETE("incomplete"),
    FAILED("failed"),
    /** The kernels for an expected GPU were not supplied. Supplying them could not undo a known failure. */
    NOT_PROVED("not proved"),
    PASSED("passed");

    private final String words;

    RunStatus(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }
}
