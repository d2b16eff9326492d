package org.rocmaudit.internal.input.elf;

/** An ELF program header. The constants are the PT_ types. */
public record Segment(int type, long offset, long address, long fileSize, long memorySize, boolean executable) {
    public static final int NULL = 0;
    public static final int LOAD = 1;
    static final int DYNAMIC = 2;
    public static final int INTERPRETER = 3;
    public static final int NOTE = 4;
    static final int HEADERS = 6;
    static final int THREAD_LOCAL = 7;
    static final int STACK = 0x6474e551;
    static final int RELRO = 0x6474e552;

    /** The first address past the segment. */
    long end() {
        return address + memorySize;
    }
}
