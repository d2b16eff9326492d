package org.rocmaudit.internal.support.compress;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.rocmaudit.internal.support.process.Workers;

/**
 * Writes gzip on all cores, as pigz does: each block is deflated on its own, with the end of the block before it as its
 * dictionary. The bytes do not depend on the number of threads.
 */
public final class ParallelGzip extends OutputStream {
    private static final byte[] HEADER = {0x1f, (byte) 0x8b, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, -1};
    private static final byte[] EMPTY_LAST_BLOCK = {3, 0};
    private static final int WINDOW = 32 << 10;
    private static final int BLOCK = 256 << 10;
    private static final int BLOCKS_AT_ONCE = 32;

    private final OutputStream out;
    private final Workers workers;
    private final CRC32 checksum = new CRC32();

    /** The last window of what was compressed before, and then the blocks that wait. */
    private final ByteBuffer pending =
            ByteBuffer.allocate(WINDOW + BLOCK * BLOCKS_AT_ONCE).position(WINDOW);

    private long total;

    public ParallelGzip(OutputStream out, Workers workers) throws IOException {
        this.out = out;
        this.workers = workers;
        out.write(HEADER);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        checksum.update(bytes, offset, length);
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, pending.remaining());
            pending.put(bytes, offset + done, count);
            done += count;
            if (!pending.hasRemaining()) {
                compressPending();
            }
        }
    }

    private void compressPending() throws IOException {
        int end = pending.position();
        List<Integer> starts = Stream.iterate(WINDOW, start -> start < end, start -> start + BLOCK)
                .toList();
        for (ByteArrayOutputStream block :
                workers.map(starts, start -> 0, start -> deflate(start, Math.min(BLOCK, end - start)))) {
            block.writeTo(out);
        }
        total += end - WINDOW;
        pending.position(end - WINDOW).limit(end).compact();
    }

    private ByteArrayOutputStream deflate(int start, int length) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, /* nowrap= */ true);
        try {
            if (total > 0 || start > WINDOW) {
                deflater.setDictionary(pending.array(), start - WINDOW, WINDOW);
            }
            OutputStream stream = new DeflaterOutputStream(packed, deflater, WINDOW, /* syncFlush= */ true);
            stream.write(pending.array(), start, length);
            stream.flush();
        } finally {
            deflater.end();
        }
        return packed;
    }

    @Override
    public void close() throws IOException {
        try (out) {
            compressPending();
            out.write(EMPTY_LAST_BLOCK);
            out.write(ByteBuffer.allocate(2 * Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt((int) checksum.getValue())
                    .putInt((int) total)
                    .array());
        }
    }
}
