package org.rocmaudit.internal.support.bytes;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import org.rocmaudit.internal.support.BadInputException;

/** Hashes and counts the bytes that are read through it, and fails once there are more than a maximum. */
public final class DigestingStream extends BulkStream {
    private final InputStream source;
    private final String algorithm;
    private final MessageDigest engine;
    private final long maxSize;
    private long size;

    /** Parses content into a result. */
    @FunctionalInterface
    public interface ContentReader<T> {
        T from(Cursor content) throws IOException;
    }

    public DigestingStream(InputStream source, String algorithm, long maxSize) {
        this.source = source;
        this.algorithm = algorithm;
        this.engine = Digest.engine(algorithm);
        this.maxSize = maxSize;
    }

    /**
     * Reads a stream, and returns the result only if the whole stream has the expected size and digest. If parsing
     * fails and the digest is wrong too, the digest is reported, since a damaged download is the real cause.
     */
    public static <T> T verified(InputStream source, Digest expected, long size, ContentReader<T> reading)
            throws IOException {
        DigestingStream hashed = new DigestingStream(source, expected.algorithm(), size);
        T result;
        try {
            result = reading.from(Cursor.over(hashed));
        } catch (BadInputException e) {
            hashed.verify(expected);
            throw e;
        }
        hashed.verify(expected);
        return result;
    }

    private void verify(Digest expected) throws IOException {
        Digest actual = finish();
        if (size != maxSize) {
            throw new BadInputException("truncated: expected " + maxSize + " bytes, found " + size);
        }
        expected.verify(actual);
    }

    public long size() {
        return size;
    }

    /** Reads the rest of the stream, and returns the digest of all of it. */
    public Digest finish() throws IOException {
        drain();
        return Digest.finish(algorithm, engine);
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        int count = size > maxSize ? 0 : source.read(into, offset, length);
        if (count > 0) {
            engine.update(into, offset, count);
            size += count;
        }
        if (size > maxSize) {
            throw new BadInputException("wrong size: longer than the expected " + maxSize + " bytes");
        }
        return count;
    }
}
