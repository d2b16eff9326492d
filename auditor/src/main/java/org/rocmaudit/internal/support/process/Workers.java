package org.rocmaudit.internal.support.process;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The threads that read for one run. Work that is started from within other work shares them, so no more than
 * {@code jobs} tasks ever run at once: the caller's thread and {@code jobs - 1} helpers.
 */
public final class Workers {
    private final int jobs;
    private final Deque<FutureTask<?>> queue = new ArrayDeque<>();
    private int helpers;

    /** One piece of work. */
    @FunctionalInterface
    public interface Task<A, B> {
        B apply(A item) throws IOException;
    }

    public Workers(int jobs) {
        this.jobs = jobs;
    }

    /** The heaviest items start first. Of several failures the first in list order is thrown, whatever the timing. */
    public <A, B> List<B> map(List<A> items, ToLongFunction<A> weight, Task<A, B> task) throws IOException {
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
                // A thread that only waited would hold one of the jobs idle.
                for (Runnable other = nextUntilDone(future); other != null; other = nextUntilDone(future)) {
                    runAndNotify(other);
                }
                results.add(future.get());
            }
            return results;
        } catch (ExecutionException e) {
            throw Threads.rethrow(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        } finally {
            futures.forEach(future -> future.cancel(false));
        }
    }

    /** Inner work goes first, so that what is open gets finished before more is opened. */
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

    private synchronized @Nullable Runnable nextOrRetire() {
        if (queue.isEmpty()) {
            helpers--;
        }
        return queue.poll();
    }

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
