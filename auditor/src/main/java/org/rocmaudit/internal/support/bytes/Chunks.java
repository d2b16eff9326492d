package org.rocmaudit.internal.support.bytes;

import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** A pool of native buffers, which decoders fill and readers skip without a copy. */
public final class Chunks {
    public static final int SIZE = 256 << 10;

    private static final Deque<ByteBuffer> FREE = new ConcurrentLinkedDeque<>();

    private Chunks() {}

    public static ByteBuffer take() {
        ByteBuffer chunk = FREE.pollFirst();
        return chunk != null ? chunk.clear() : ByteBuffer.allocateDirect(SIZE);
    }

    public static void give(ByteBuffer chunk) {
        FREE.addFirst(chunk);
    }
}
