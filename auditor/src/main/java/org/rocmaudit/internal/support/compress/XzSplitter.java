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
 * Cuts an xz file into one complete single-block stream for each block, so that stock decoders check each block's own
 * checksum. The real index and footer are checked here. Field layouts: the .xz file format, version 1.2.
 */
final class XzSplitter {
    private static final int STREAM_HEADER_SIZE = 12;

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
        if (!Binary.has(fields, 0, Compression.XZ_MAGIC) || fields.getInt(8) != crc(header, 6, 2)) {
            throw Compression.XZ.corrupt();
        }
        List<Sizes> blocks = new ArrayList<>();
        while (peek(1).get(0) != 0) {
            limits.check(Limit.ENTRIES, blocks.size(), "the number of xz blocks");
            ChunkPipe pipe = sink.next();
            try {
                pipe.write(ByteBuffer.wrap(header));
                Sizes sizes = copyBlock(pipe, header[7] & 0xf);
                pipe.write(ByteBuffer.wrap(indexAndFooter(List.of(sizes), header)));
                blocks.add(sizes);
                pipe.finish(null);
            } catch (IOException | RuntimeException | Error e) {
                pipe.finish(e);
                throw e;
            }
        }
        // The index has only one valid encoding, so it must equal the one made from what was seen.
        byte[] indexAndFooter = indexAndFooter(blocks, header);
        if (!peek(indexAndFooter.length).equals(ByteBuffer.wrap(indexAndFooter))) {
            throw Compression.XZ.corrupt();
        }
        source.advance(indexAndFooter.length, "the xz index");
    }

    /** A block need not state its size, so walk its LZMA2 chunks, whose headers do. */
    private Sizes copyBlock(ChunkPipe pipe, int checkType) throws IOException {
        long start = source.position();
        long uncompressed = 0;
        copy((Binary.u8(peek(1), 0) + 1) * 4, pipe);
        for (int control = Binary.u8(peek(1), 0); control != 0; control = Binary.u8(peek(1), 0)) {
            if (control > 2 && control < 0x80) {
                throw Compression.XZ.corrupt();
            }
            boolean stored = control <= 2;
            ByteBuffer chunk = peek(stored ? 3 : 5).order(ByteOrder.BIG_ENDIAN);
            int size = Binary.u16(chunk, 1) + 1 + (stored ? 0 : (control & 0x1f) << 16);
            uncompressed += size;
            copy(stored ? 3 + size : (control >= 0xc0 ? 6 : 5) + Binary.u16(chunk, 3) + 1, pipe);
        }
        copy(1, pipe);
        long length = source.position() - start;
        int checkSize = checkType == 0 ? 0 : 4 << ((checkType - 1) / 3);
        copy((int) (-length & 3) + checkSize, pipe);
        return new Sizes(length + checkSize, uncompressed);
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

    /** The index and the footer of a stream with these blocks. */
    private static byte[] indexAndFooter(List<Sizes> blocks, byte[] header) {
        ByteBuffer out = ByteBuffer.allocate(40 + 18 * blocks.size()).order(ByteOrder.LITTLE_ENDIAN);
        out.put((byte) 0);
        putVarint(out, blocks.size());
        for (Sizes block : blocks) {
            putVarint(out, block.unpadded());
            putVarint(out, block.uncompressed());
        }
        out.position((out.position() + 3) & ~3);
        out.putInt(crc(out.array(), 0, out.position()));
        int footer = out.position();
        out.putInt(0).putInt(footer / 4 - 1).put(header, 6, 2).put((byte) 'Y').put((byte) 'Z');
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
