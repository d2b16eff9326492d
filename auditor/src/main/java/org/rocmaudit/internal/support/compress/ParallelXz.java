package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Chunks;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.process.Threads;

/**
 * Decodes the blocks of an xz file in parallel. One thread runs {@link XzSplitter}, each block gets a decoder thread
 * with an input and an output pipe, and the reader takes the output pipes in order.
 */
final class ParallelXz extends BulkStream {
    /** The capacity of a block's input pipe and of its output pipe: enough for the 24 MiB blocks that dpkg writes. */
    private static final int PIPE_CHUNKS = (25 << 20) / Chunks.SIZE;

    private final Limits limits;
    private final boolean useLiblzma;
    private final DecodeBudget.Share share;
    private final BlockingQueue<ChunkPipe> blocks = new LinkedBlockingQueue<>();
    /** An empty pipe that follows the last block. Reading it throws the splitter's failure, if there was one. */
    private final ChunkPipe endMarker = new ChunkPipe(1);

    private @Nullable ChunkPipe current;
    private boolean closed;

    ParallelXz(Cursor source, Limits limits, DecodeBudget.Share share, boolean useLiblzma) {
        this.limits = limits;
        this.useLiblzma = useLiblzma;
        this.share = share;
        endMarker.startWriter(() -> {
            try {
                new XzSplitter(source, limits).split(this::startBlock);
            } finally {
                blocks.add(endMarker);
            }
        });
    }

    /** Waits for memory, starts a decoder, and returns the pipe into which the splitter writes the block. */
    private ChunkPipe startBlock() throws IOException {
        share.acquire(DecodeBudget.BLOCK_MEMORY);
        ChunkPipe input = new ChunkPipe(PIPE_CHUNKS);
        ChunkPipe output = new ChunkPipe(PIPE_CHUNKS);
        synchronized (this) {
            if (closed) {
                throw new ClosedChannelException();
            }
            output.startWriter(() -> decode(input, output));
            blocks.add(output);
        }
        return input;
    }

    private void decode(ChunkPipe input, ChunkPipe output) throws IOException {
        try (input) {
            if (useLiblzma) {
                Liblzma.decode(input, output, limits);
            } else {
                JavaDecoder.decode(Compression.XZ, input, output, limits);
            }
        }
    }

    /** Moves past the blocks that are fully read, and releases their memory. */
    private ChunkPipe currentBlock() throws IOException {
        try {
            while (current == null || (!current.equals(endMarker) && current.chunkToRead() == null)) {
                if (current != null) {
                    share.release(DecodeBudget.BLOCK_MEMORY);
                }
                current = blocks.take();
            }
            return current;
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        }
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        return currentBlock().readSome(into, offset, length);
    }

    @Override
    public long skipSome(long count, byte[] scratch) throws IOException {
        return currentBlock().skipSome(count, scratch);
    }

    @Override
    public void close() throws IOException {
        synchronized (this) {
            closed = true;
        }
        share.close();
        if (current != null) {
            current.abandon();
        }
        blocks.forEach(ChunkPipe::abandon);
        endMarker.close();
    }
}
