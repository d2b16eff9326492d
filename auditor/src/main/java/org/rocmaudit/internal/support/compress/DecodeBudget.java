package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.process.Threads;

/** The memory that all decoders of a run share: for xz blocks, and for compressed bundles and their windows. */
final class DecodeBudget {
    /** What one xz block counts as: its input, its output and its dictionary. */
    static final long BLOCK_MEMORY = 48L << 20;

    private static final long MEMORY_FOR_EACH_THREAD = 120L << 20;

    private final int threads;
    private final long capacity;
    private final Map<Use, Long> heldByUse = new EnumMap<>(Use.class);

    /** What memory is held for. Each use has a ceiling of its own too, so that none crowds out the others. */
    enum Use {
        XZ_BLOCKS(BLOCK_MEMORY),
        /** The compressed bytes of bundles that wait for a thread. */
        COPIES(16L << 20),
        WINDOWS(88L << 20);

        private final long forEachThread;

        Use(long forEachThread) {
            this.forEachThread = forEachThread;
        }
    }

    DecodeBudget(Limits limits, int threads) {
        this.threads = threads;
        long ofMachine = Runtime.getRuntime().maxMemory() / 2;
        capacity = Math.min(limits.of(Limit.DECODE_MEMORY), Math.min(threads * MEMORY_FOR_EACH_THREAD, ofMachine));
    }

    private long heldFor(Use use) {
        return heldByUse.getOrDefault(use, 0L);
    }

    private boolean hasRoom(Use use, long bytes) {
        // Two spare blocks keep the decoders busy while the reader takes one and the splitter fills another. While
        // there are bundles to inflate, those keep the cores busy instead.
        boolean getsSpareBlocks = use == Use.XZ_BLOCKS && threads > 1 && heldFor(Use.COPIES) == 0;
        return Stream.of(Use.values()).mapToLong(this::heldFor).sum() + bytes <= capacity
                && heldFor(use) + bytes <= (threads + (getsSpareBlocks ? 2 : 0)) * use.forEachThread;
    }

    /** What one user holds. One that holds nothing always gets what it asks for, so that none starves. */
    final class Share {
        private final Use use;
        private long held;
        private boolean closed;

        Share(Use use) {
            this.use = use;
        }

        void acquire(long bytes) throws IOException {
            synchronized (DecodeBudget.this) {
                try {
                    while (held > 0 && !hasRoom(use, bytes) && !closed) {
                        DecodeBudget.this.wait();
                    }
                } catch (InterruptedException e) {
                    throw Threads.interrupted();
                }
                if (closed) {
                    throw new ClosedChannelException();
                }
                held += bytes;
                heldByUse.merge(use, bytes, Long::sum);
            }
        }

        void release(long bytes) {
            synchronized (DecodeBudget.this) {
                held -= bytes;
                heldByUse.merge(use, -bytes, Long::sum);
                DecodeBudget.this.notifyAll();
            }
        }

        void close() {
            synchronized (DecodeBudget.this) {
                closed = true;
                release(held);
            }
        }
    }
}
