package org.rocmaudit.internal.judge.start;

/** Ends the following of a command at something whose effect is not known. That is no fault of the image. */
final class NotPlain extends Exception {
    private static final long serialVersionUID = 1;

    NotPlain() {
        super(null, null, false, false);
    }
}
