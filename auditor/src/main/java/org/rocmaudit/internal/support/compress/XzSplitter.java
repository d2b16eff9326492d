package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * Cuts an xz file into its blocks, and wraps each as a complete xz stream. An ordinary decoder can then decode one
 * block and verify its checksum. The file's own index and footer are verified here. The field layouts are those of "The
 * .xz File Format", version 1.2.
 */
final class XzSplitter {
    private static final int STREAM_HEADER_SIZE = 12;

    /** The offset of the two flag bytes in the stream header. The second gives the type of the blocks' checksums. */
    private static final int STREAM_FLAGS = 6;

    private static final int INDEX_INDICATOR = 0;

    // The control byte that starts an LZMA2 chunk.
    private static final int END_OF_CHUNKS = 0;
    private static final int LAST_UNCOMPRESSED = 2;
    private static final int FIRST_LZMA = 0x80;
    private static final int FIRST_LZMA_WITH_PROPERTIES = 0xc0;

    private final Cursor source;
    private final Limits limits;

    /** Provides the pipe for the next block. */
    @FunctionalInterface
    interface BlockSink {
        ChunkPipe next() throws IOException;
    }

    private record Sizes(long unpadded, long uncompressed) {}

    XzSplitter(Cursor source, Limits limits) {
        this.source = source;
        this.limits = limits;
    }

    /** A file may hold several streams, each followed by zeros in multiples of four bytes. */
    void split(BlockSink sink) throws IOException {
        boolean more = true;
        while (more) {
            splitStream(sink);
            long paddingStart = source.position();
            more = source.skipZeros();
            if ((source.position() - paddingStart) % 4 != 0) {
                throw Compression.XZ.corrupt();
            }
        }
    }

    private void splitStream(BlockSink sink) throws IOException {
        byte[] header = new byte[STREAM_HEADER_SIZE];
        peek(STREAM_HEADER_SIZE).get(header);
        source.advance(STREAM_HEADER_SIZE, "the xz header");
        ByteBuffer fields = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN);
        if (!Binary.has(fields, 0, Compression.XZ_MAGIC) || fields.getInt(8) != crc(header, STREAM_FLAGS, 2)) {
            throw Compression.XZ.corrupt();
        }
        List<Sizes> blocks = new ArrayList<>();
        while (peekByte() != INDEX_INDICATOR) {
            limits.check(Limit.ENTRIES, blocks.size(), "the number of xz blocks");
            ChunkPipe pipe = sink.next();
            try {
                pipe.write(ByteBuffer.wrap(header));
                Sizes sizes = copyBlock(pipe, header[STREAM_FLAGS + 1] & 0xf);
                pipe.write(ByteBuffer.wrap(indexAndFooter(List.of(sizes), header)));
                blocks.add(sizes);
                pipe.finish(null);
            } catch (IOException | RuntimeException | Error e) {
                pipe.finish(e);
                throw e;
            }
        }
        // An index has only one valid encoding, so the file's must equal the one built from the blocks that were seen.
        byte[] expected = indexAndFooter(blocks, header);
        if (!peek(expected.length).equals(ByteBuffer.wrap(expected))) {
            throw Compression.XZ.corrupt();
        }
        source.advance(expected.length, "the xz index");
    }

    /** A block need not state its size, so walk its LZMA2 chunks, whose headers do. */
    private Sizes copyBlock(ChunkPipe pipe, int checkType) throws IOException {
        long start = source.position();
        long uncompressed = 0;
        int blockHeaderSize = (peekByte() + 1) * 4;
        copy(blockHeaderSize, pipe);
        for (int control = peekByte(); control != END_OF_CHUNKS; control = peekByte()) {
            uncompressed += copyChunk(control, pipe);
        }
        copy(1, pipe);
        long length = source.position() - start;
        int padding = (int) (-length & 3);
        int checkSize = checkType == 0 ? 0 : 4 << ((checkType - 1) / 3);
        copy(padding + checkSize, pipe);
        return new Sizes(length + checkSize, uncompressed);
    }

    /** Copies one LZMA2 chunk and returns its uncompressed size. A chunk's header states each size less one. */
    private int copyChunk(int control, ChunkPipe pipe) throws IOException {
        if (control <= LAST_UNCOMPRESSED) {
            int size = Binary.u16(peek(3).order(ByteOrder.BIG_ENDIAN), 1) + 1;
            copy(3 + size, pipe);
            return size;
        }
        if (control < FIRST_LZMA) {
            throw Compression.XZ.corrupt();
        }
        ByteBuffer header = peek(5).order(ByteOrder.BIG_ENDIAN);
        int uncompressedSize = ((control & 0x1f) << 16) + Binary.u16(header, 1) + 1;
        int compressedSize = Binary.u16(header, 3) + 1;
        int headerSize = control >= FIRST_LZMA_WITH_PROPERTIES ? 6 : 5;
        copy(headerSize + compressedSize, pipe);
        return uncompressedSize;
    }

    private int peekByte() throws IOException {
        return Binary.u8(peek(1), 0);
    }

    private void copy(int count, ChunkPipe pipe) throws IOException {
        pipe.write(peek(count));
        source.advance(count, "an xz block");
    }

    private ByteBuffer peek(int count) throws IOException {
        ByteBuffer view = source.peek(count);
        if (view.limit() < count) {
            throw Compression.XZ.truncated();
        }
        return view;
    }

    private static byte[] indexAndFooter(List<Sizes> blocks, byte[] header) {
        ByteBuffer out = ByteBuffer.allocate(40 + 18 * blocks.size()).order(ByteOrder.LITTLE_ENDIAN);
        out.put((byte) INDEX_INDICATOR);
        putVarint(out, blocks.size());
        for (Sizes block : blocks) {
            putVarint(out, block.unpadded());
            putVarint(out, block.uncompressed());
        }
        out.position((out.position() + 3) & ~3);
        out.putInt(crc(out.array(), 0, out.position()));
        // The footer: a CRC32 that is filled in last, the size of the index, the stream flags and a magic number.
        int footer = out.position();
        out.putInt(0)
                .putInt(footer / 4 - 1)
                .put(header, STREAM_FLAGS, 2)
                .put((byte) 'Y')
                .put((byte) 'Z');
        out.putInt(footer, crc(out.array(), footer + 4, 6));
        return Arrays.copyOf(out.array(), out.position());
    }

    private static void putVarint(ByteBuffer out, long number) {
        long rest = number;
        while (rest >= 0x80) {
            out.put((byte) (rest | 0x80));
            rest >>>= 7;
        }
        out.put((byte) rest);
    }

    private static int crc(byte[] bytes, int offset, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
