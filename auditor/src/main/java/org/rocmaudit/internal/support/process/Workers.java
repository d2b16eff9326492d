package org.rocmaudit.internal.support.process;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The thread pool that reads the inputs of one run. A task may call {@link #map} itself, and still at most {@code jobs}
 * tasks run at once: one on the caller's thread, and {@code jobs - 1} on helper threads.
 */
public final class Workers {
    private final int jobs;
    private final Deque<FutureTask<?>> queue = new ArrayDeque<>();
    private int helpers;

    /** A function that may throw an IOException. */
    @FunctionalInterface
    public interface IoFunction<A, B> {
        B apply(A item) throws IOException;
    }

    public Workers(int jobs) {
        this.jobs = jobs;
    }

    /**
     * Applies the task to all items in parallel, heaviest first, and returns the results in list order. If several
     * items fail, the failure of the first in the list is thrown, whatever the timing.
     */
    public <A, B> List<B> map(List<A> items, ToLongFunction<A> weight, IoFunction<A, B> task) throws IOException {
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
        long[] weights = items.stream().mapToLong(weight).toArray();
        enqueue(IntStream.range(0, items.size())
                .boxed()
                .sorted(Comparator.comparingLong(index -> -weights[index]))
                .map(futures::get)
                .toList());
        try {
            for (FutureTask<B> future : futures) {
                // This thread counts as one of the jobs, so it runs queued tasks while it waits.
                for (Runnable other = nextUntilDone(future); other != null; other = nextUntilDone(future)) {
                    runAndNotify(other);
                }
                results.add(Threads.resultOf(future));
            }
            return results;

        } catch (InterruptedException e) {
            throw Threads.interrupted();
        } finally {
            futures.forEach(future -> future.cancel(false));
        }
    }

    /** Adds at the front, so that the members of an open archive are finished before another archive is opened. */
    private synchronized void enqueue(List<? extends FutureTask<?>> tasks) {
        for (int i = tasks.size() - 1; i >= 0; i--) {
            queue.push(tasks.get(i));
        }
        for (int i = 1; i < tasks.size() && helpers < jobs - 1; i++) {
            helpers++;
            Threads.daemon(this::runUntilQueueIsEmpty).start();
        }
        notifyAll();
    }

    private void runUntilQueueIsEmpty() {
        for (Runnable task = nextOrRetire(); task != null; task = nextOrRetire()) {
            runAndNotify(task);
        }
    }

    /** The next task for a helper thread. Null means that the helper must end, and is already counted as gone. */
    private synchronized @Nullable Runnable nextOrRetire() {
        if (queue.isEmpty()) {
            helpers--;
        }
        return queue.poll();
    }

    /** Waits for a queued task, or returns null as soon as the awaited task is done. */
    private synchronized @Nullable Runnable nextUntilDone(FutureTask<?> awaited) throws InterruptedException {
        while (!awaited.isDone() && queue.isEmpty()) {
            wait();
        }
        return awaited.isDone() ? null : queue.poll();
    }

    private void runAndNotify(Runnable task) {
        task.run();
        synchronized (this) {
            notifyAll();
        }
    }
}
