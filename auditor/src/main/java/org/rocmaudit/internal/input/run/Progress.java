package org.rocmaudit.internal.input.run;

import java.util.concurrent.atomic.AtomicLong;

/** Counts bytes for a progress display. */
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
