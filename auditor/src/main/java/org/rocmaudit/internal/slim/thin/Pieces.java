package org.rocmaudit.internal.slim.thin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.rocmaudit.internal.support.bytes.Bytes;

/** Bytes that are put together from parts of other {@link Bytes}. Nothing is copied until it is read. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
final class Pieces implements Bytes {
    private final NavigableMap<Long, Bytes> parts = new TreeMap<>();
    private long size;

    static ByteBuffer buffer(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    static long aligned(long offset, long alignment) {
        return (offset + alignment - 1) / alignment * alignment;
    }

    Pieces add(Bytes part) {
        if (part.size() > 0) {
            parts.put(size, part);
            size += part.size();
        }
        return this;
    }

    /** Adds the whole buffer without copying it, so it may still be filled in afterwards. */
    Pieces add(ByteBuffer part) {
        return add(Bytes.of(part.array()));
    }

    Pieces padTo(long offset) {
        while (size < offset) {
            add(buffer((int) Math.min(offset - size, 1 << 16)));
        }
        return this;
    }

    /** Replaces the bytes at an offset; the size stays. */
    void overwrite(long offset, ByteBuffer content) {
        long end = offset + content.capacity();
        splitAt(offset);
        splitAt(end);
        parts.subMap(offset, end).clear();
        parts.put(offset, Bytes.of(content.array()));
    }

    private void splitAt(long offset) {
        Map.Entry<Long, Bytes> around = parts.lowerEntry(offset);
        long before = around == null ? 0 : offset - around.getKey();
        if (around != null && before < around.getValue().size()) {
            Bytes whole = around.getValue() instanceof Part part ? part.whole : around.getValue();
            long from = around.getValue() instanceof Part part ? part.from : 0;
            parts.put(offset, new Part(whole, from + before, around.getValue().size() - before));
            parts.put(around.getKey(), new Part(whole, from, before));
        }
    }

    /** A part of a part refers to the whole, so that thousands of splits do not nest. */
    private record Part(Bytes whole, long from, long size) implements Bytes {
        @Override
        public int readSome(long offset, byte[] into, int start, int length) throws IOException {
            return whole.readSome(from + offset, into, start, length);
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int readSome(long offset, byte[] into, int start, int length) throws IOException {
        Map.Entry<Long, Bytes> part = requireNonNull(parts.floorEntry(offset));
        long within = offset - part.getKey();
        return part.getValue().readSome(within, into, start, (int)
                Math.min(length, part.getValue().size() - within));
    }
}
