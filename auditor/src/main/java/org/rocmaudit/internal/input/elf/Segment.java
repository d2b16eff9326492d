package org.rocmaudit.internal.input.elf;

/** A program header. */
public record Segment(int type, long offset, long address, long fileSize, long memorySize, boolean executable) {
    public static final int LOAD = 1;
    static final int DYNAMIC = 2;
    static final int INTERPRETER = 3;
    static final int HEADERS = 6;
    static final int THREAD_LOCAL = 7;
    static final int STACK = 0x6474e551;
    static final int RELRO = 0x6474e552;

    /** The first address past it. */
    long end() {
        return address + memorySize;
    }
}
