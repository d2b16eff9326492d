package org.rocmaudit.internal.support.process;

import java.io.IOException;
import java.io.InterruptedIOException;

/** What all code that uses other threads needs. */
public final class Threads {
    private Threads() {}

    public static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "rocm-audit-worker");
        thread.setDaemon(true);
        return thread;
    }

    /** Another thread's failure, to be thrown on this one. */
    public static IOException rethrow(Throwable failure) {
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof IOException io ? io : new IOException(failure);
    }

    public static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted");
    }
}
