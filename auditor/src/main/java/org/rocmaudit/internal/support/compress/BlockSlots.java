package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Chunks;
import org.rocmaudit.internal.support.process.Threads;

/** Limits how many xz blocks all streams together hold in memory. Each may always hold one, so that none starves. */
final class BlockSlots {
    /** The capacity of a block's input pipe and of its output pipe: enough for the 24 MiB blocks that dpkg writes. */
    static final int PIPE_CHUNKS = (25 << 20) / Chunks.SIZE;

    /** What one block counts against the decode-memory limit. */
    static final long BLOCK_MEMORY = 48L << 20;

    private final long capacity;
    private int heldByAll;

    BlockSlots(Limits limits, int jobs) {
        // Two spare blocks keep the decoders busy while the reader takes one and the splitter fills another.
        int blocks = jobs == 1 ? 1 : Math.min(jobs, Runtime.getRuntime().availableProcessors()) + 2;
        capacity = Math.min(blocks, limits.of(Limit.DECODE_MEMORY) / BLOCK_MEMORY);
    }

    /** The slots that one stream holds. */
    final class Share {
        private int held;
        private boolean closed;

        void acquire() throws IOException {
            synchronized (BlockSlots.this) {
                try {
                    while (held > 0 && heldByAll >= capacity && !closed) {
                        BlockSlots.this.wait();
                    }
                } catch (InterruptedException e) {
                    throw Threads.interrupted();
                }
                if (closed) {
                    throw new ClosedChannelException();
                }
                held++;
                heldByAll++;
            }
        }

        void release() {
            synchronized (BlockSlots.this) {
                held--;
                heldByAll--;
                BlockSlots.this.notifyAll();
            }
        }

        void close() {
            synchronized (BlockSlots.this) {
                closed = true;
                heldByAll -= held;
                held = 0;
                BlockSlots.this.notifyAll();
            }
        }
    }
}
