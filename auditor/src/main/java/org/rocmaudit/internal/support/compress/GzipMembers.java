package org.rocmaudit.internal.support.compress;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Decodes concatenated gzip members. Like gzip itself, it accepts zeros after the last, which tape blocking adds. */
final class GzipMembers extends BulkStream {
    private final BufferedInputStream source;
    private @Nullable InputStream member;

    GzipMembers(InputStream compressed) throws IOException {
        // Given a stream with mark and reset, commons-compress leaves it right after the end of a member.
        source = new BufferedInputStream(compressed, 1 << 16);
        member = new GzipCompressorInputStream(source);
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        while (member != null) {
            int count = member.read(into, offset, length);
            if (count >= 0) {
                return count;
            }
            source.mark(1);
            if (source.read() > 0) {
                source.reset();
                member = new GzipCompressorInputStream(source);
            } else {
                member = null;
                requireOnlyZeros(Cursor.over(source));
            }
        }
        return -1;
    }

    static void requireOnlyZeros(Cursor rest) throws IOException {
        if (rest.skipZeros()) {
            throw Compression.GZIP.corrupt();
        }
    }

    @Override
    public void close() throws IOException {
        if (member != null) {
            member.close();
        }
    }
}
