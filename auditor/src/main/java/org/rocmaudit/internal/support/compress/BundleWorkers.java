package org.rocmaudit.internal.support.compress;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Chunks;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.process.Threads;

/** Reads compressed bundles on other threads, so that the thread which finds them can go on. */
public final class BundleWorkers {
    private static final ThreadLocal<Boolean> HOLDS_WINDOW = ThreadLocal.withInitial(() -> false);
    private static final ThreadLocal<Boolean> IS_WORKER = ThreadLocal.withInitial(() -> false);

    /** zstd looks back no further, unless it was asked to. */
    private static final long LARGEST_USUAL_WINDOW = 128L << 20;

    private final Limits limits;
    private final int threads;
    private final DecodeBudget.Share copies;
    private final DecodeBudget.Share windows;
    private @Nullable ExecutorService pool;

    BundleWorkers(Limits limits, int threads, DecodeBudget budget) {
        this.limits = limits;
        this.threads = threads;
        copies = budget.new Share(DecodeBudget.Use.COPIES);
        windows = budget.new Share(DecodeBudget.Use.WINDOWS);
    }

    /**
     * Moves past the content, and gives what {@code reading} will make of it. A file is read where it lies; of a stream,
     * the compressed bytes are kept until then.
     */
    public <T> IOSupplier<T> later(Cursor content, DigestingStream.ContentReader<T> reading) throws IOException {
        Bytes inPlace = content.randomAccess().orElse(null);
        boolean isTooLargeToKeep = inPlace == null && content.length() > limits.of(Limit.SPOOL_MEMORY) - Chunks.SIZE;
        if (threads == 1 || isTooLargeToKeep || IS_WORKER.get() || HOLDS_WINDOW.get()) {
            FutureTask<T> now = new FutureTask<>(() -> reading.from(content));
            now.run();
            content.finish();
            return () -> Threads.resultOf(now);
        }
        if (inPlace != null) {
            content.finish();
            return start(() -> reading.from(Cursor.over(inPlace)));
        }
        long memory = content.length() + Chunks.SIZE;
        copies.acquire(memory);
        Spool copy = new Spool(content.length(), limits);
        Closeable held = () -> {
            copies.release(memory);
            copy.close();
        };
        try {
            copy.keepAll(content);
        } catch (IOException e) {
            held.close();
            throw e;
        }
        return start(() -> {
            try (held) {
                return reading.from(Cursor.over(copy));
            }
        });
    }

    private synchronized <T> IOSupplier<T> start(Callable<T> task) {
        if (pool == null) {
            ThreadPoolExecutor started = new ThreadPoolExecutor(
                    threads,
                    threads,
                    1,
                    TimeUnit.SECONDS,
                    new LinkedBlockingQueue<>(),
                    work -> Threads.daemon(() -> {
                        IS_WORKER.set(true);
                        work.run();
                    }));
            started.allowCoreThreadTimeOut(true);
            pool = started;
        }
        Future<T> result = pool.submit(task);
        return () -> Threads.resultOf(result);
    }

    /** Waits until there is memory to inflate so many bytes. A bundle within a bundle does not wait for its own. */
    public <T> T withWindowFor(long inflatedSize, IOSupplier<T> inflating) throws IOException {
        if (HOLDS_WINDOW.get()) {
            return inflating.get();
        }
        long window = Math.min(inflatedSize, LARGEST_USUAL_WINDOW);
        windows.acquire(window);
        HOLDS_WINDOW.set(true);
        try {
            return inflating.get();
        } finally {
            HOLDS_WINDOW.set(false);
            windows.release(window);
        }
    }
}
