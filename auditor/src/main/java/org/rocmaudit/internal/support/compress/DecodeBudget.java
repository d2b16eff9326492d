package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.process.Threads;

/** The memory that all decoders of a run share: for xz blocks, and for compressed bundles and their windows. */
final class DecodeBudget {
    /** What one xz block counts as: its input, its output and its dictionary. */
    static final long BLOCK_MEMORY = 48L << 20;

    private static final long BUNDLE_MEMORY_FOR_EACH_THREAD = 88L << 20;
    private static final long MEMORY_FOR_EACH_THREAD = 120L << 20;

    private final int threads;
    private final long capacity;
    private long heldForBlocks;
    private long heldForBundles;
    private boolean sawBundle;

    DecodeBudget(Limits limits, int threads) {
        this.threads = threads;
        long ofMachine = Runtime.getRuntime().maxMemory() / 2;
        capacity = Math.min(limits.of(Limit.DECODE_MEMORY), Math.min(threads * MEMORY_FOR_EACH_THREAD, ofMachine));
    }

    /** For one xz stream. */
    Share forBlocks() {
        return new Share(true);
    }

    Share forBundles() {
        return new Share(false);
    }

    /**
     * Two spare blocks keep the decoders busy while the reader takes one and the splitter fills another. Where there are
     * bundles, those keep the cores busy instead.
     */
    private long blocksAtOnce() {
        return threads + (threads == 1 || sawBundle ? 0L : 2L);
    }

    /** What one user holds. One that holds nothing always gets what it asks for, so that none starves. */
    final class Share {
        private final boolean isForBlocks;
        private long held;
        private boolean closed;

        private Share(boolean isForBlocks) {
            this.isForBlocks = isForBlocks;
        }

        void acquire(long bytes) throws IOException {
            synchronized (DecodeBudget.this) {
                sawBundle |= !isForBlocks;
                try {
                    while (held > 0 && !hasRoomFor(bytes) && !closed) {
                        DecodeBudget.this.wait();
                    }
                } catch (InterruptedException e) {
                    throw Threads.interrupted();
                }
                if (closed) {
                    throw new ClosedChannelException();
                }
                add(bytes);
            }
        }

        private boolean hasRoomFor(long bytes) {
            return heldForBlocks + heldForBundles + bytes <= capacity
                    && (isForBlocks
                            ? heldForBlocks + bytes <= blocksAtOnce() * BLOCK_MEMORY
                            : heldForBundles + bytes <= threads * BUNDLE_MEMORY_FOR_EACH_THREAD);
        }

        private void add(long bytes) {
            held += bytes;
            if (isForBlocks) {
                heldForBlocks += bytes;
            } else {
                heldForBundles += bytes;
            }
        }

        void release(long bytes) {
            synchronized (DecodeBudget.this) {
                add(-bytes);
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
