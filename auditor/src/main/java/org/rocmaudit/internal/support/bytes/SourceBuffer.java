package org.rocmaudit.internal.support.bytes;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The read-ahead buffer and position that all cursors over one stream or file share. Once the source has failed, every
 * later read fails in the same way. Otherwise a parser could take a broken archive for one bad member, and the archive
 * would pass as whole.
 */
final class SourceBuffer {
    private static final int READ_AHEAD = 4 << 10;
    private static final int SKIP_BUFFER_SIZE = 64 << 10;

    private final @Nullable BulkStream stream;
    final @Nullable Bytes bytes;

    /** The unread bytes lie from {@code next} up to {@code filled}. The first has {@code position} in the source. */
    byte[] buffer = new byte[READ_AHEAD];

    int next;
    private int filled;
    long position;
    private @Nullable IOException failure;

    SourceBuffer(@Nullable BulkStream stream, @Nullable Bytes bytes) {
        this.stream = stream;
        this.bytes = bytes;
    }

    int buffered() {
        return filled - next;
    }

    /** Buffers {@code wanted} bytes unless the source ends first, and returns how many of them there are. */
    int fill(int wanted) throws IOException {
        if (buffered() < wanted) {
            System.arraycopy(buffer, next, buffer, 0, buffered());
            filled = buffered();
            next = 0;
            while (filled < wanted) {
                if (filled == buffer.length) {
                    // Grow only as data arrives, so that a false size field cannot claim much memory.
                    buffer = Arrays.copyOf(buffer, (int) Math.min(wanted, buffer.length * 16L));
                }
                int room = Math.min(buffer.length - filled, Math.max(wanted - filled, READ_AHEAD));
                int count = readSource(position + filled, buffer, filled, room);
                if (count < 0) {
                    break;
                }
                filled += count;
            }
        }
        return Math.min(wanted, buffered());
    }

    int read(byte[] into, int offset, int length) throws IOException {
        if (buffered() == 0 && length >= READ_AHEAD) {
            int count = readSource(position, into, offset, length);
            position += Math.max(count, 0);
            return count;
        }
        if (fill(1) == 0) {
            return -1;
        }
        int count = Math.min(length, buffered());
        System.arraycopy(buffer, next, into, offset, count);
        next += count;
        position += count;
        return count;
    }

    /** Skips at most {@code count} bytes and returns how many, or -1 at the end. */
    long skip(long count) throws IOException {
        throwIfFailed();
        long skipped;
        if (buffered() > 0) {
            skipped = Math.min(count, buffered());
            next += (int) skipped;
        } else if (bytes != null) {
            skipped = position < bytes.size() ? Math.min(count, bytes.size() - position) : -1;
        } else {
            if (count > buffer.length && buffer.length < SKIP_BUFFER_SIZE) {
                buffer = new byte[SKIP_BUFFER_SIZE];
                next = 0;
                filled = 0;
            }
            try {
                skipped = requireNonNull(stream).skipSome(count, buffer);
            } catch (IOException e) {
                throw recordFailure(e);
            }
        }
        position += Math.max(skipped, 0);
        return skipped;
    }

    private int readSource(long at, byte[] into, int offset, int length) throws IOException {
        throwIfFailed();
        try {
            if (bytes != null) {
                return at >= bytes.size()
                        ? -1
                        : bytes.readSome(at, into, offset, (int) Math.min(length, bytes.size() - at));
            }
            return requireNonNull(stream).readSome(into, offset, length);
        } catch (IOException e) {
            throw recordFailure(e);
        }
    }

    IOException recordFailure(IOException cause) {
        failure = cause;
        return cause;
    }

    void throwIfFailed() throws IOException {
        if (failure != null) {
            throw failure;
        }
    }
}
