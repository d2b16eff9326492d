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
import org.rocmaudit.internal.support.files.Scratch;
import org.rocmaudit.internal.support.process.Workers;

/**
 * The parts of a streamed file that are not GPU code, kept for random access once its tables have arrived. They stay in
 * memory up to a limit; the rest goes to a temporary file that has no name, so nothing is left behind.
 */
public final class Spool implements Bytes, Closeable {
    private final long size;
    private final long memoryLimit;
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private final NavigableMap<Long, Extent> extents = new TreeMap<>();
    private @Nullable FileChannel overflow;
    private long stored;

    private record Extent(long storedAt, long length) {}

    public Spool(long size, Limits limits) {
        this.size = size;
        this.memoryLimit = limits.of(Limit.SPOOL_MEMORY) / Chunks.SIZE * Chunks.SIZE;
    }

    /** Gives random access to content that may be a stream, for as long as the reading takes. */
    public static <T> T withRandomAccess(Cursor content, Limits limits, Workers.Task<Bytes, T> reading)
            throws IOException {
        Bytes seekable = content.randomAccess().orElse(null);
        if (seekable != null) {
            return reading.apply(seekable);
        }
        try (Spool spool = new Spool(Long.MAX_VALUE, limits)) {
            while (!content.atEnd()) {
                ByteBuffer next = content.peek(1 << 16);
                spool.keep(spool.stored, next);
                content.advance(next.limit(), "the content");
                limits.check(Limit.FILE_SIZE, spool.stored, "the size of a file");
            }
            return reading.apply(spool.part(0, spool.stored));
        }
    }

    /** Offsets must ascend. */
    public void keep(long offset, ByteBuffer content) throws IOException {
        if (!content.hasRemaining()) {
            return;
        }
        Map.Entry<Long, Extent> last = extents.lastEntry();
        if (last != null && last.getKey() + last.getValue().length() == offset) {
            extents.put(
                    last.getKey(),
                    new Extent(last.getValue().storedAt(), last.getValue().length() + content.remaining()));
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
                overflow = Scratch.unnamedFile();
            }
            return overflow.write(content);
        } catch (IOException e) {
            throw new IOException(
                    "cannot write a temporary file in " + Scratch.directory() + ": " + Failures.describe(e)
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
            throw new BadInputException("an ELF table at byte " + offset + " lies inside what a GPU container claims");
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

    /** The same file, with zeros in place of what was not kept. */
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

    /** How many bytes from this offset on were kept. */
    public long keptFrom(long offset) {
        Map.Entry<Long, Extent> extent = extents.floorEntry(offset);
        return extent == null
                ? 0
                : Math.max(0, extent.getKey() + extent.getValue().length() - offset);
    }

    @Override
    public void close() throws IOException {
        chunks.forEach(Chunks::give);
        chunks.clear();
        if (overflow != null) {
            overflow.close();
        }
    }
}
