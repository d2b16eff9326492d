package org.rocmaudit.internal.support.bytes;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import org.rocmaudit.internal.support.BadInputException;

/**
 * Reads a range of a stream or file, forwards only. Skipping seeks where the source allows that. All cursors over one
 * source share one position, so reading a {@link #slice} moves its parent too. A parameter {@code what} names the data
 * for error messages, as in "truncated in the xz header".
 */
public final class Cursor extends BulkStream {
    private static final long UNKNOWN_END = Long.MAX_VALUE;

    private final SourceBuffer source;
    private final long start;
    private final long end;

    private Cursor(SourceBuffer source, long start, long end) {
        this.source = source;
        this.start = start;
        this.end = end;
    }

    public static Cursor over(InputStream in) {
        return in instanceof Cursor cursor
                ? cursor
                : new Cursor(new SourceBuffer(BulkStream.of(in), null), 0, UNKNOWN_END);
    }

    public static Cursor over(Bytes bytes) {
        return new Cursor(new SourceBuffer(null, bytes), 0, bytes.size());
    }

    public long position() {
        return source.position - start;
    }

    private boolean hasKnownLength() {
        return end != UNKNOWN_END;
    }

    /** Close to {@code Long.MAX_VALUE} for a stream of unknown length. */
    public long length() {
        return end - start;
    }

    public long remaining() {
        return end - source.position;
    }

    /** This cursor's whole range with random access, or empty if the source is a stream. */
    public Optional<Bytes> randomAccess() {
        return Optional.ofNullable(source.bytes).map(bytes -> bytes.part(start, length()));
    }

    /** A cursor over the next {@code length} bytes. */
    public Cursor slice(long length, String what) throws BadInputException {
        require(length, what);
        return new Cursor(source, source.position, source.position + length);
    }

    public Cursor rest() {
        return new Cursor(source, source.position, end);
    }

    public void require(long length, String what) throws BadInputException {
        if (length < 0 || length > remaining()) {
            throw new BadInputException(what + " takes " + Long.toUnsignedString(length) + " bytes, but "
                    + (hasKnownLength() ? "only " + remaining() + " are left" : "no input is that large"));
        }
    }

    /** Up to {@code count} bytes, little-endian, without moving. The view is valid until the cursor is next used. */
    public ByteBuffer peek(int count) throws IOException {
        int wanted = (int) Math.min(count, remaining());
        int available = source.fill(wanted);
        if (available < wanted && hasKnownLength()) {
            throw truncated(available);
        }
        return ByteBuffer.wrap(source.buffer, source.next, available).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Peeks at up to {@code most} bytes, but reads no more from the source if {@code least} are already buffered. */
    public ByteBuffer peekSome(int least, int most) throws IOException {
        return peek(source.buffered() >= least ? Math.min(most, source.buffered()) : most);
    }

    public ByteBuffer peekExactly(int count, String what) throws IOException {
        require(count, what);
        ByteBuffer view = peek(count);
        if (view.limit() < count) {
            throw new BadInputException("truncated in " + what);
        }
        return view;
    }

    /** Moves past the next bytes, and returns a little-endian copy of them. */
    public ByteBuffer take(int count, String what) throws IOException {
        byte[] copy = new byte[peekExactly(count, what).limit()];
        readNBytes(copy, 0, count);
        return ByteBuffer.wrap(copy).order(ByteOrder.LITTLE_ENDIAN);
    }

    public boolean atEnd() throws IOException {
        return peek(1).limit() == 0;
    }

    public void advance(long count, String what) throws IOException {
        require(count, what);
        long left = count;
        while (left > 0) {
            long skipped = source.skip(left);
            if (skipped < 0) {
                throw hasKnownLength() ? truncated(0) : new BadInputException("truncated in " + what);
            }
            left -= skipped;
        }
    }

    public void moveTo(long offset, String what) throws IOException {
        if (offset < position()) {
            throw new BadInputException(
                    what + " at byte " + Long.toUnsignedString(offset) + " overlaps what comes before it");
        }
        advance(offset - position(), what);
    }

    /** Moves to the end of the range. If the source failed earlier and a parser caught that, it is thrown again. */
    public void finish() throws IOException {
        source.throwIfFailed();
        advance(remaining(), "the content");
    }

    /** Moves to the next byte that is not zero, and says whether there is one. */
    public boolean skipZeros() throws IOException {
        for (ByteBuffer view = peekSome(1, 4096); view.hasRemaining(); view = peekSome(1, 4096)) {
            byte[] array = view.array();
            int zeros = 0;
            while (zeros < view.limit() && array[view.arrayOffset() + zeros] == 0) {
                zeros++;
            }
            advance(zeros, "padding");
            if (zeros < view.limit()) {
                return true;
            }
        }
        return false;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        return remaining() == 0
                ? -1
                : (int) failIfCutShort(source.read(into, offset, (int) Math.min(length, remaining())));
    }

    @Override
    public long skipSome(long count, byte[] scratch) throws IOException {
        return remaining() == 0 ? -1 : failIfCutShort(source.skip(Math.min(count, remaining())));
    }

    private long failIfCutShort(long count) throws IOException {
        if (count < 0 && hasKnownLength()) {
            throw truncated(0);
        }
        return count;
    }

    private IOException truncated(int buffered) {
        return source.recordFailure(
                new BadInputException("truncated: the data ends early, at byte " + (source.position + buffered)));
    }
}
