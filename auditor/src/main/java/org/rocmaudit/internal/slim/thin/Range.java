package org.rocmaudit.internal.slim.thin;

/** Addresses or file offsets, from {@code start} up to but not including {@code end}. */
record Range(long start, long end) {
    static Range sized(long start, long size) {
        return new Range(start, start + size);
    }

    long size() {
        return end - start;
    }

    boolean holds(long place) {
        return Long.compareUnsigned(place - start, size()) < 0;
    }

    boolean overlaps(Range other) {
        return Math.max(start, other.start) < Math.min(end, other.end);
    }
}
