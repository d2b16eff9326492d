package org.rocmaudit.internal.input.run;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes that are to be read and those that have been, for the progress display. Any thread may add. */
public final class Progress {
    private final AtomicLong done = new AtomicLong();
    private final AtomicLong expected = new AtomicLong();

    public void expect(long bytes) {
        expected.addAndGet(bytes);
    }

    public void advance(long bytes) {
        done.addAndGet(bytes);
    }

    public long done() {
        return done.get();
    }

    public long expected() {
        return expected.get();
    }
}
