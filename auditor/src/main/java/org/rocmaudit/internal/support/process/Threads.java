package org.rocmaudit.internal.support.process;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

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

    /** Waits for a task, and throws its failure as this thread's own. */
    public static <T> T resultOf(Future<T> task) throws IOException {
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw rethrow(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** Restores the thread's interrupt flag, and returns the exception for the caller to throw. */
    public static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted");
    }
}
