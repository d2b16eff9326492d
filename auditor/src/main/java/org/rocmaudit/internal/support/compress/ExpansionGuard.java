package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Stops a decompression bomb: a stream that expands far more than any real package does. */
final class ExpansionGuard extends BulkStream {
    private final BulkStream decoded;
    private final Cursor source;
    private final long sourceStart;
    private final Limits limits;
    private long produced;

    /** {@code sourceStart} is the position of the source before the decoder began to read it. */
    ExpansionGuard(BulkStream decoded, Cursor source, long sourceStart, Limits limits) {
        this.decoded = decoded;
        this.source = source;
        this.sourceStart = sourceStart;
        this.limits = limits;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        return (int) countAndCheck(decoded.read(into, offset, length));
    }

    @Override
    public long skipSome(long count, byte[] scratch) throws IOException {
        return countAndCheck(decoded.skipSome(count, scratch));
    }

    @Override
    public void close() throws IOException {
        decoded.close();
    }

    private long countAndCheck(long more) throws BadInputException {
        produced += Math.max(more, 0);
        if (produced > limits.of(Limit.STREAM_SIZE)) {
            throw limits.exceeded(Limit.STREAM_SIZE, "the decompressed data is too large");
        }
        // The decoder's thread moves the source. The pipe's lock makes a recent position visible.
        long consumed = source.position() - sourceStart + 1;
        if ((produced - limits.of(Limit.EXPANSION_ALLOWANCE)) / consumed > limits.of(Limit.EXPANSION)) {
            throw limits.exceeded(Limit.EXPANSION, "the data expands too many times");
        }
        return more;
    }
}
