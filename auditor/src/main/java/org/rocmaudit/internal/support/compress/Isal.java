package org.rocmaudit.internal.support.compress;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Chunks;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.files.NativeCode;

/** Decodes gzip with the system's ISA-L, which is about twice as fast as zlib. */
final class Isal {
    private static final String LIBRARY = "libisal.so.2";

    // Offsets in struct inflate_state. ISA-L does not promise them, so a library is tested before it is used.
    private static final int NEXT_OUT = 0;
    private static final int AVAIL_OUT = 8;
    private static final int NEXT_IN = 16;
    private static final int AVAIL_IN = 32;
    private static final int BLOCK_STATE = 21160;
    private static final int CRC_FLAG = 21172;

    /** The releases whose headers have these offsets, by the file name that their build gives the library. */
    private static final Pattern KNOWN_RELEASE = Pattern.compile("libisal\\.so\\.2\\.0\\.3[012]");

    /** What isal_inflate_init clears in those releases: the fields before and after the Huffman tables. */
    private static final int LEADING_FIELDS_END = 40;

    private static final int TRAILING_FIELDS_END = 21216;

    private static final int WRAPPER_GZIP = 1;
    private static final int STATE_FINISHED = 5;
    private static final int INPUT_BLOCK = 128 << 10;

    private static final boolean AVAILABLE =
            NativeCode.bind(Bindings.class, LIBRARY) && isKnownRelease() && hasKnownLayout() && passesSelfTest();

    private Isal() {}

    static boolean isAvailable() {
        return AVAILABLE;
    }

    /** Goes by the file name: ISA-L before 2.32 has no version function, and an unknown release is unsafe to call. */
    private static boolean isKnownRelease() {
        return NativeCode.loadedFile(LIBRARY)
                .filter(name -> KNOWN_RELEASE.matcher(name).matches())
                .isPresent();
    }

    /** Build options move the fields too, so check that isal_inflate_init clears exactly the expected bytes. */
    private static boolean hasKnownLayout() {
        byte[] expected = new byte[Chunks.SIZE];
        Arrays.fill(expected, (byte) -1);
        ByteBuffer state = Chunks.take().put(expected).clear();
        Bindings.isal_inflate_init(NativeCode.address(state));
        Arrays.fill(expected, 0, LEADING_FIELDS_END, (byte) 0);
        Arrays.fill(expected, BLOCK_STATE, TRAILING_FIELDS_END, (byte) 0);
        boolean same = state.equals(ByteBuffer.wrap(expected));
        Chunks.release(state);
        return same;
    }

    private static boolean passesSelfTest() {
        byte[] expected = "self-test".getBytes(US_ASCII);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ChunkPipe pipe = new ChunkPipe(1)) {
            try (OutputStream gzip = new GZIPOutputStream(packed)) {
                gzip.write(expected);
            }
            gunzip(Cursor.over(Bytes.of(packed.toByteArray())), pipe);
            pipe.finish(null);
            return Arrays.equals(expected, pipe.readAllBytes());
        } catch (IOException failed) {
            return false;
        }
    }

    static void gunzip(Cursor source, ChunkPipe output) throws IOException {
        ByteBuffer state = Chunks.take().order(ByteOrder.nativeOrder());
        ByteBuffer in = Chunks.take().limit(0);
        try {
            do {
                inflateMember(source, state, in, output);
                if (!in.hasRemaining()) {
                    refill(source, in);
                }
            } while (in.hasRemaining() && in.get(in.position()) != 0);
            // A zero byte cannot start another member, so all the rest must be padding.
            byte[] buffered = new byte[in.remaining()];
            in.get(buffered);
            GzipMembers.requireOnlyZeros(Cursor.over(Bytes.of(buffered)));
            GzipMembers.requireOnlyZeros(source);
        } finally {
            Chunks.release(state);
            Chunks.release(in);
        }
    }

    private static void inflateMember(Cursor source, ByteBuffer state, ByteBuffer in, ChunkPipe output)
            throws IOException {
        long handle = NativeCode.address(state);
        Bindings.isal_inflate_init(handle);
        state.putInt(CRC_FLAG, WRAPPER_GZIP);
        // Older releases misread a header that is split between two calls.
        if (in.remaining() < INPUT_BLOCK / 2) {
            refill(source, in);
        }
        while (state.getInt(BLOCK_STATE) != STATE_FINISHED) {
            if (!in.hasRemaining()) {
                refill(source, in);
            }
            boolean inputEnded = !in.hasRemaining();
            ByteBuffer out = output.chunkToWrite();
            int room = out.remaining();
            state.putLong(NEXT_IN, NativeCode.address(in)).putInt(AVAIL_IN, in.remaining());
            state.putLong(NEXT_OUT, NativeCode.address(out)).putInt(AVAIL_OUT, room);
            if (Bindings.isal_inflate(handle) != 0) {
                throw Compression.GZIP.corrupt();
            }
            in.position(in.limit() - state.getInt(AVAIL_IN));
            out.position(out.limit() - state.getInt(AVAIL_OUT));
            if (inputEnded && out.remaining() == room && state.getInt(BLOCK_STATE) != STATE_FINISHED) {
                throw Compression.GZIP.truncated();
            }
        }
    }

    private static void refill(Cursor source, ByteBuffer in) throws IOException {
        ByteBuffer more = source.peek(INPUT_BLOCK);
        in.compact().put(more).flip();
        source.advance(more.limit(), "the gzip data");
    }

    private static final class Bindings {
        static native void isal_inflate_init(long state);

        static native int isal_inflate(long state);
    }
}
