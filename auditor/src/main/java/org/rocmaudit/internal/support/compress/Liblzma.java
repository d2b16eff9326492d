package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.files.NativeCode;

/** Decodes xz with the system's liblzma, which is about twice as fast as XZ for Java. */
final class Liblzma {
    // Offsets in lzma_stream.
    private static final int NEXT_IN = 0;
    private static final int AVAIL_IN = 8;
    private static final int NEXT_OUT = 24;
    private static final int AVAIL_OUT = 32;
    private static final int STRUCT_SIZE = 256;

    // The LZMA_ constants of lzma.h.
    private static final int RUN = 0;
    private static final int OK = 0;
    private static final int STREAM_END = 1;
    private static final int MEM_ERROR = 5;
    private static final int MEMLIMIT_ERROR = 6;
    private static final int TELL_UNSUPPORTED_CHECK = 2;

    /** A reused lzma_stream keeps its dictionary, which spares Linux mapping fresh memory for each block. */
    private static final Deque<ByteBuffer> IDLE_STREAMS = new ConcurrentLinkedDeque<>();

    private static final long MAX_IDLE_MEMORY = 16 << 20;

    private static final boolean AVAILABLE = NativeCode.bind(Bindings.class, "liblzma.so.5");

    private Liblzma() {}

    static boolean isAvailable() {
        return AVAILABLE;
    }

    static void decode(ChunkPipe input, ChunkPipe output, Limits limits) throws IOException {
        ByteBuffer idle = IDLE_STREAMS.pollFirst();
        ByteBuffer stream =
                idle != null ? idle : ByteBuffer.allocateDirect(STRUCT_SIZE).order(ByteOrder.nativeOrder());
        boolean reusable = false;
        long handle = NativeCode.address(stream);
        try {
            int status = Bindings.lzma_stream_decoder(
                    handle, limits.of(Limit.DECODER_WINDOW) + (1 << 20), TELL_UNSUPPORTED_CHECK);
            while (status == OK) {
                // The xz index follows all data, so a whole stream never runs out of input while output is pending.
                ByteBuffer in = input.chunkToRead();
                if (in == null) {
                    throw Compression.XZ.truncated();
                }
                ByteBuffer out = output.chunkToWrite();
                stream.putLong(NEXT_IN, NativeCode.address(in)).putLong(AVAIL_IN, in.remaining());
                stream.putLong(NEXT_OUT, NativeCode.address(out)).putLong(AVAIL_OUT, out.remaining());
                status = Bindings.lzma_code(handle, RUN);
                in.position(in.limit() - (int) stream.getLong(AVAIL_IN));
                out.position(out.limit() - (int) stream.getLong(AVAIL_OUT));
            }
            switch (status) {
                case STREAM_END -> reusable = Bindings.lzma_memusage(handle) <= MAX_IDLE_MEMORY;
                case MEM_ERROR -> throw new IOException("out of memory in liblzma");
                case MEMLIMIT_ERROR -> throw JavaDecoder.windowTooLarge(limits);
                default -> throw Compression.XZ.corrupt();
            }
        } finally {
            if (!reusable) {
                Bindings.lzma_end(handle);
            }
            IDLE_STREAMS.addFirst(stream);
        }
    }

    private static final class Bindings {
        static native int lzma_stream_decoder(long stream, long memoryLimit, int flags);

        static native int lzma_code(long stream, int action);

        static native long lzma_memusage(long stream);

        static native void lzma_end(long stream);
    }
}
