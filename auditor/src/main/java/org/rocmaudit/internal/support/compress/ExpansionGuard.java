package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Stops a stream that expands far beyond what any real package does. */
final class ExpansionGuard {
    private final Cursor source;
    private final long sourceStart;
    private final Limits limits;
    private long produced;

    ExpansionGuard(Cursor source, Limits limits) {
        this.source = source;
        this.sourceStart = source.position();
        this.limits = limits;
    }

    BulkStream watch(BulkStream decoded) {
        return new BulkStream() {
            @Override
            protected int readSome(byte[] into, int offset, int length) throws IOException {
                return (int) count(decoded.read(into, offset, length));
            }

            @Override
            public long skipSome(long count, byte[] scratch) throws IOException {
                return count(decoded.skipSome(count, scratch));
            }

            @Override
            public void close() throws IOException {
                decoded.close();
            }
        };
    }

    private long count(long more) throws BadInputException {
        produced += Math.max(more, 0);
        if (produced > limits.of(Limit.STREAM_SIZE)) {
            throw limits.exceeded(Limit.STREAM_SIZE, "the decompressed data is too large");
        }
        // The decoder's thread moves the source; the queue between the threads makes a recent position visible.
        long consumed = source.position() - sourceStart + 1;
        if ((produced - limits.of(Limit.EXPANSION_ALLOWANCE)) / consumed > limits.of(Limit.EXPANSION)) {
            throw limits.exceeded(Limit.EXPANSION, "the data expands too many times");
        }
        return more;
    }
}
