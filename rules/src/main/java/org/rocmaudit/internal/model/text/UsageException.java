package org.rocmaudit.internal.model.text;

/** The user asked for something that cannot be done; the message says what to change. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }
}
