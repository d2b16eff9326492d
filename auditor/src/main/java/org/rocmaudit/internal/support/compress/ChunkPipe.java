package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Chunks;
import org.rocmaudit.internal.support.process.Threads;

/**
 * A bounded pipe of pooled buffers from a writer thread to a reader thread. If the writer fails, the reader first gets
 * all the data that was written, and then the failure.
 */
final class ChunkPipe extends BulkStream {
    private static final ExecutorService WRITER_THREADS = Executors.newCachedThreadPool(Threads::daemon);

    private final int capacity;
    private final Deque<ByteBuffer> queue = new ArrayDeque<>();
    private @Nullable ByteBuffer writing;
    private @Nullable ByteBuffer reading;
    private @Nullable Throwable failure;
    private boolean finished;
    private boolean abandoned;
    private boolean hasWriterThread;

    /** Fills a pipe. */
    @FunctionalInterface
    interface Writer {
        void run() throws IOException;
    }

    ChunkPipe(int capacity) {
        this.capacity = capacity;
    }

    /** Runs the writer on a thread of its own, and finishes the pipe when the writer returns or throws. */
    synchronized void startWriter(Writer writer) {
        hasWriterThread = true;
        WRITER_THREADS.execute(() -> {
            try {
                writer.run();
                finish(null);
            } catch (Throwable e) {
                finish(e);
            }
        });
    }

    /** A chunk with room in it, for the writer to fill from its position on. */
    ByteBuffer chunkToWrite() throws IOException {
        if (writing != null && !writing.hasRemaining()) {
            send(writing);
            writing = null;
        }
        if (writing == null) {
            writing = Chunks.take();
        }
        return writing;
    }

    void write(ByteBuffer content) throws IOException {
        int done = 0;
        while (done < content.limit()) {
            ByteBuffer chunk = chunkToWrite();
            int count = Math.min(chunk.remaining(), content.limit() - done);
            chunk.put(content.slice(done, count));
            done += count;
        }
    }

    void copyFrom(InputStream in) throws IOException {
        byte[] block = new byte[64 << 10];
        for (int count = in.read(block); count >= 0; count = in.read(block)) {
            write(ByteBuffer.wrap(block, 0, count));
        }
    }

    private synchronized void send(ByteBuffer chunk) throws IOException {
        while (queue.size() >= capacity && !abandoned) {
            await();
        }
        if (abandoned) {
            throw new ClosedChannelException();
        }
        queue.add(chunk.flip());
        notifyAll();
    }

    /** Called by the writer at the end of its data, with its failure if it had one. */
    synchronized void finish(@Nullable Throwable cause) {
        if (writing != null && abandoned) {
            Chunks.release(writing);
        } else if (writing != null) {
            queue.add(writing.flip());
        }
        writing = null;
        failure = cause;
        finished = true;
        notifyAll();
    }

    /** A chunk with unread bytes, for the reader to consume from its position on; null at the end. */
    @Nullable
    ByteBuffer chunkToRead() throws IOException {
        while (reading == null || !reading.hasRemaining()) {
            if (reading != null) {
                Chunks.release(reading);
                reading = null;
            }
            reading = receive();
            if (reading == null) {
                return null;
            }
        }
        return reading;
    }

    private synchronized @Nullable ByteBuffer receive() throws IOException {
        while (queue.isEmpty() && !finished) {
            await();
        }
        if (queue.isEmpty() && failure != null) {
            throw Threads.rethrow(failure);
        }
        notifyAll();
        return queue.poll();
    }

    @SuppressWarnings("WaitNotInLoop") // Each caller loops.
    private synchronized void await() throws InterruptedIOException {
        try {
            wait();
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        }
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        ByteBuffer chunk = chunkToRead();
        if (chunk == null) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(into, offset, count);
        return count;
    }

    @Override
    public long skipSome(long count, byte[] scratch) throws IOException {
        ByteBuffer chunk = chunkToRead();
        if (chunk == null) {
            return -1;
        }
        int skipped = (int) Math.min(count, chunk.remaining());
        chunk.position(chunk.position() + skipped);
        return skipped;
    }

    /** Drops the queued data, and makes the writer fail when it sends its next chunk. */
    synchronized void abandon() {
        abandoned = true;
        queue.forEach(Chunks::release);
        queue.clear();
        notifyAll();
    }

    /** Called by the reader. Abandons the pipe, and waits until the thread of {@link #startWriter} has stopped. */
    @Override
    public synchronized void close() throws IOException {
        abandon();
        if (reading != null) {
            Chunks.release(reading);
            reading = null;
        }
        while (hasWriterThread && !finished) {
            await();
        }
    }
}
