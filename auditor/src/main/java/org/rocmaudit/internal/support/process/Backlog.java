package org.rocmaudit.internal.support.process;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;

/** Results that other threads may still be making. They go to the receiver in the order in which they were added. */
public final class Backlog<T> {
    /** Long enough for the other threads to get on while one has a large task. */
    private static final int LONGEST = 512;

    private final IOConsumer<T> receiver;
    private final Deque<IOSupplier<T>> pending = new ArrayDeque<>();

    public Backlog(IOConsumer<T> receiver) {
        this.receiver = receiver;
    }

    public void add(IOSupplier<T> result) throws IOException {
        pending.add(result);
        if (pending.size() > LONGEST) {
            receiver.accept(pending.remove().get());
        }
    }

    /** Waits for all results. The first failure among them is thrown. */
    public void finish() throws IOException {
        while (!pending.isEmpty()) {
            receiver.accept(pending.remove().get());
        }
    }
}
