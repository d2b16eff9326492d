package org.rocmaudit.internal.judge.start;

/** The first problem that stops a container's command. Reports print its message after "the image cannot start:". */
@SuppressWarnings("serial")
public final class StartFailure extends Exception {
    private final String remedy;

    StartFailure(String cause, String remedy) {
        super(cause, null, false, false);
        this.remedy = remedy;
    }

    public String remedy() {
        return remedy;
    }
}
