package org.rocmaudit.internal.support.bytes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.process.Workers;

/**
 * A sparse copy of a streamed file, for random access. An ELF file's section headers come last, so everything but its
 * GPU code is kept here until they arrive. The copy stays in memory up to a limit, and the rest goes to an unnamed
 * temporary file.
 */
public final class Spool implements Bytes, Closeable {
    private final long size;
    private final Limits limits;
    private final long memoryLimit;
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private final NavigableMap<Long, Extent> extents = new TreeMap<>();
    private @Nullable FileChannel overflow;
    private long stored;

    /** A kept range, keyed by its offset in the file. {@code storedAt} is its offset in the chunks and overflow. */
    private record Extent(long storedAt, long length) {}

    public Spool(long size, Limits limits) {
        this.size = size;
        this.limits = limits;
        this.memoryLimit = limits.of(Limit.SPOOL_MEMORY) / Chunks.SIZE * Chunks.SIZE;
    }

    /** Calls {@code reading} with random access to the content. A stream is spooled first, until the call returns. */
    public static <T> T withRandomAccess(Cursor content, Limits limits, Workers.IoFunction<Bytes, T> reading)
            throws IOException {
        Bytes seekable = content.randomAccess().orElse(null);
        if (seekable != null) {
            return reading.apply(seekable);
        }
        try (Spool spool = new Spool(Long.MAX_VALUE, limits)) {
            spool.keepAll(content);
            return reading.apply(spool.part(0, spool.stored));
        }
    }

    /** Keeps all of a stream, as the file's content from its start. */
    public void keepAll(Cursor content) throws IOException {
        while (!content.atEnd()) {
            ByteBuffer next = content.peek(1 << 16);
            keep(stored, next);
            content.advance(next.limit(), "the content");
            limits.check(Limit.FILE_SIZE, stored, "the size of a file");
        }
    }

    /** Keeps the content that the file has at this offset. Offsets must ascend from call to call. */
    public void keep(long offset, ByteBuffer content) throws IOException {
        if (!content.hasRemaining()) {
            return;
        }
        Map.Entry<Long, Extent> last = extents.lastEntry();
        if (last != null && last.getKey() + last.getValue().length() == offset) {
            Extent previous = last.getValue();
            extents.put(last.getKey(), new Extent(previous.storedAt(), previous.length() + content.remaining()));
        } else {
            extents.put(offset, new Extent(stored, content.remaining()));
        }
        while (content.hasRemaining()) {
            stored += stored < memoryLimit ? keepInMemory(content) : keepOnDisk(content);
        }
    }

    private int keepInMemory(ByteBuffer content) {
        if (stored % Chunks.SIZE == 0) {
            chunks.add(Chunks.take());
        }
        ByteBuffer chunk = chunks.get(chunks.size() - 1);
        int count = Math.min(chunk.remaining(), content.remaining());
        chunk.put(content.slice(content.position(), count));
        content.position(content.position() + count);
        return count;
    }

    private int keepOnDisk(ByteBuffer content) throws IOException {
        try {
            if (overflow == null) {
                overflow = TempFiles.unnamedFile();
            }
            return overflow.write(content);
        } catch (IOException e) {
            throw new IOException(
                    "cannot write a temporary file in " + TempFiles.directory() + ": " + Failures.describe(e)
                            + " (set TMPDIR)",
                    e);
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int readSome(long offset, byte[] into, int start, int length) throws IOException {
        Map.Entry<Long, Extent> extent = extents.floorEntry(offset);
        long left = extent == null ? 0 : extent.getKey() + extent.getValue().length() - offset;
        if (extent == null || left <= 0) {
            throw new BadInputException("an ELF table at byte " + offset + " overlaps the file's GPU code");
        }
        long at = extent.getValue().storedAt() + offset - extent.getKey();
        int count = (int) Math.min(length, left);
        if (at >= memoryLimit) {
            return requireNonNull(overflow).read(ByteBuffer.wrap(into, start, count), at - memoryLimit);
        }
        int inChunk = (int) (at % Chunks.SIZE);
        count = Math.min(count, Chunks.SIZE - inChunk);
        chunks.get((int) (at / Chunks.SIZE)).get(inChunk, into, start, count);
        return count;
    }

    /** A view of the file in which the ranges that were not kept read as zeros, instead of failing. */
    public Bytes zeroFilled() {
        return new Bytes() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public int readSome(long offset, byte[] into, int start, int length) throws IOException {
                if (keptFrom(offset) > 0) {
                    return Spool.this.readSome(offset, into, start, length);
                }
                int count = (int) Math.min(length, requireNonNullElse(extents.higherKey(offset), size) - offset);
                Arrays.fill(into, start, start + count, (byte) 0);
                return count;
            }
        };
    }

    /** How many consecutive bytes were kept from this offset on. */
    public long keptFrom(long offset) {
        Map.Entry<Long, Extent> extent = extents.floorEntry(offset);
        return extent == null
                ? 0
                : Math.max(0, extent.getKey() + extent.getValue().length() - offset);
    }

    @Override
    public void close() throws IOException {
        chunks.forEach(Chunks::release);
        chunks.clear();
        if (overflow != null) {
            overflow.close();
        }
    }
}
