package org.rocmaudit.internal.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Runs work on several threads and keeps the order of the results. */
public final class Parallel {
    private Parallel() {}

    /** One piece of work. */
    @FunctionalInterface
    public interface Task<A, B> {
        B apply(A item) throws IOException;
    }

    /** The heaviest items start first. Of several failures the first in list order is thrown, whatever the timing. */
    public static <A, B> List<B> map(List<A> items, int jobs, ToLongFunction<A> weight, Task<A, B> task)
            throws IOException {
        List<B> results = new ArrayList<>();
        if (jobs == 1 || items.size() < 2) {
            for (A item : items) {
                results.add(task.apply(item));
            }
            return results;
        }
        List<FutureTask<B>> futures = items.stream()
                .map(item -> new FutureTask<>(() -> task.apply(item)))
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(jobs, Parallel::daemon);
        try {
            IntStream.range(0, items.size())
                    .boxed()
                    .sorted(Comparator.comparingLong(index -> -weight.applyAsLong(items.get(index))))
                    .forEach(index -> pool.execute(futures.get(index)));
            for (FutureTask<B> future : futures) {
                results.add(future.get());
            }
            return results;
        } catch (ExecutionException e) {
            throw rethrow(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            throw interrupted();
        } finally {
            pool.shutdownNow();
        }
    }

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
