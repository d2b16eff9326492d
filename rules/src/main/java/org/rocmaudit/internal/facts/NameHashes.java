package org.rocmaudit.internal.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A set of kernel names, kept as their hashes: a library has tens of thousands, and many are kilobytes long. */
@SuppressWarnings("ArrayRecordComponent")
public record NameHashes(long[] sorted) {
    public static final long OF_EMPTY = 0xcbf29ce484222325L;
    public static final NameHashes NONE = new NameHashes(new long[0]);

    public static NameHashes of(LongStream hashes) {
        long[] all = hashes.toArray();
        Arrays.sort(all);
        int distinct = 0;
        for (long hash : all) {
            if (distinct == 0 || all[distinct - 1] != hash) {
                all[distinct++] = hash;
            }
        }
        return new NameHashes(Arrays.copyOf(all, distinct));
    }

    public static long hash(String name) {
        byte[] text = name.getBytes(UTF_8);
        return hash(text, 0, text.length);
    }

    public static long hash(byte[] text, int from, int to) {
        long hash = OF_EMPTY;
        for (int at = to - 1; at >= from; at--) {
            hash = prepend(text[at], hash);
        }
        return hash;
    }

    /** FNV-1a, taken from a name's end, so that one pass over a string gives the hash of each of its tails. */
    public static long prepend(byte first, long hashOfRest) {
        return (hashOfRest ^ (first & 0xff)) * 0x100000001b3L;
    }

    public boolean contains(long hash) {
        return Arrays.binarySearch(sorted, hash) >= 0;
    }

    public LongStream stream() {
        return Arrays.stream(sorted);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NameHashes that && Arrays.equals(sorted, that.sorted);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(sorted);
    }

    @Override
    public String toString() {
        return sorted.length + " names";
    }
}
