package org.rocmaudit.internal.support.bytes;

import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** A pool of direct buffers of one size. Native decoders write into them, and readers skip them without a copy. */
public final class Chunks {
    public static final int SIZE = 256 << 10;

    private static final Deque<ByteBuffer> FREE = new ConcurrentLinkedDeque<>();

    private Chunks() {}

    public static ByteBuffer take() {
        ByteBuffer chunk = FREE.pollFirst();
        return chunk != null ? chunk.clear() : ByteBuffer.allocateDirect(SIZE);
    }

    public static void release(ByteBuffer chunk) {
        FREE.addFirst(chunk);
    }
}
