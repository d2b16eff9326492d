package org.rocmaudit.internal.support.process;

import java.io.IOException;
import java.io.InterruptedIOException;

/** Creates daemon threads, and turns their failures and interruptions into IOExceptions. */
public final class Threads {
    private Threads() {}

    public static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "rocm-audit-worker");
        thread.setDaemon(true);
        return thread;
    }

    /** Throws another thread's failure if it is unchecked, and otherwise returns it for the caller to throw. */
    public static IOException rethrow(Throwable failure) {
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof IOException io ? io : new IOException(failure);
    }

    /** Restores the thread's interrupt flag, and returns the exception for the caller to throw. */
    public static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted");
    }
}
