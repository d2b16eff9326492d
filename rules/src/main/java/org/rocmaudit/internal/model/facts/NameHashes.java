package org.rocmaudit.internal.model.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A set of kernel names, kept as their hashes: a library has tens of thousands, and many are kilobytes long. */
@SuppressWarnings("ArrayRecordComponent")
public record NameHashes(long[] sorted) {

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

    /** Joins two CRCs. The CPU has instructions for them, so they are fast even in a JVM that has just started. */
    public static long hash(byte[] text, int from, int to) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(text, from, to - from);
        low.update(text, from, to - from);
        return high.getValue() << Integer.SIZE | low.getValue();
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
