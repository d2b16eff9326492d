package org.rocmaudit.internal.support.bytes;

import java.io.IOException;
import java.io.InputStream;

/** An InputStream whose subclasses implement only a block read, and may add a way to skip without copying. */
public abstract class BulkStream extends InputStream {
    private static final int SKIP_BUFFER_SIZE = 64 << 10;

    /** Reads at least one byte, or returns -1 at the end. */
    protected abstract int readSome(byte[] into, int offset, int length) throws IOException;

    /** Skips at most {@code count} bytes and returns how many, or -1 at the end. May overwrite {@code scratch}. */
    public long skipSome(long count, byte[] scratch) throws IOException {
        return readSome(scratch, 0, (int) Math.min(count, scratch.length));
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return readSome(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public final int read(byte[] into, int offset, int length) throws IOException {
        return length == 0 ? 0 : readSome(into, offset, length);
    }

    /** Reads to the end, so that a decoder verifies the checksum that follows its data. */
    public final void drain() throws IOException {
        skipUpTo(Long.MAX_VALUE);
    }

    public final void skipUpTo(long count) throws IOException {
        byte[] scratch = new byte[SKIP_BUFFER_SIZE];
        long left = count;
        while (left > 0) {
            long skipped = skipSome(left, scratch);
            left = skipped < 0 ? 0 : left - skipped;
        }
    }

    public static BulkStream of(InputStream in) {
        if (in instanceof BulkStream bulk) {
            return bulk;
        }
        return new BulkStream() {
            @Override
            protected int readSome(byte[] into, int offset, int length) throws IOException {
                return in.read(into, offset, length);
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }
}
