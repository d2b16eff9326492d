package org.rocmaudit.internal.read.elf;

/** A program header. */
public record Segment(int type, long offset, long address, long fileSize) {
    public static final int LOAD = 1;
    static final int DYNAMIC = 2;
    static final int INTERPRETER = 3;
}
