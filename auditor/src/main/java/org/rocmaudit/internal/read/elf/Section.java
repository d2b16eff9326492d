package org.rocmaudit.internal.read.elf;

/** A section header. */
public record Section(String name, int type, long flags, long offset, long size) {
    private static final int PROGBITS = 1;
    private static final int STRTAB = 3;
    private static final int NOBITS = 8;
    private static final int ALLOC = 2;
    private static final int EXECUTABLE = 4;

    public boolean hasContent() {
        return type != NOBITS && type != 0;
    }

    /** Loaded data and the dynamic string table, as opposed to code, symbols and debugging data. */
    public boolean isPlainData() {
        return (type == PROGBITS || type == STRTAB) && (flags & (ALLOC | EXECUTABLE)) == ALLOC;
    }
}
