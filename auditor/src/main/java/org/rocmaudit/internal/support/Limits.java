package org.rocmaudit.internal.support;

import java.io.IOException;
import java.io.InputStream;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.model.text.Words;

/** The limits in force for one run: the standard ones, except for those that --limit has changed. */
public record Limits(SortedMap<Limit, Long> changed) {
    public static final Limits STANDARD = new Limits(new TreeMap<>());

    public long of(Limit limit) {
        Long value = changed.get(limit);
        return value == null ? limit.standard() : value;
    }

    /** Throws if the value is past the limit. The value is unsigned, as size fields in files are. */
    public void check(Limit limit, long value, String what) throws BadInputException {
        if (Long.compareUnsigned(value, of(limit)) > 0) {
            throw exceeded(limit, what + " is " + Long.toUnsignedString(value));
        }
    }

    public Exceeded exceeded(Limit limit, String what) {
        return new Exceeded(what + ", past the limit " + Words.label(limit) + "=" + of(limit)
                + "; if you trust the input, raise that with --limit");
    }

    /** Checks the size of something that is about to be held in memory whole, and returns it as an array length. */
    public int table(long size, String what) throws BadInputException {
        check(Limit.TABLE_SIZE, size, "the size of " + what);
        return (int) Math.min(size, Integer.MAX_VALUE - 8);
    }

    /** Reads all of a stream that ought to be small, such as control data or a manifest. */
    public byte[] readAll(InputStream in, String what) throws IOException {
        byte[] bytes = in.readNBytes(table(of(Limit.TABLE_SIZE), what));
        if (in.read() >= 0) {
            throw exceeded(Limit.TABLE_SIZE, what + " is too large");
        }
        return bytes;
    }

    /** A limit was passed. Unlike other bad input, this must not be followed by more reading. */
    public static final class Exceeded extends BadInputException {
        private static final long serialVersionUID = 1;

        Exceeded(String reason) {
            super(reason);
        }
    }
}
