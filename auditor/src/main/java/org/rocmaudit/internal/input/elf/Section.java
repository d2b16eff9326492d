package org.rocmaudit.internal.input.elf;

/** An ELF section header. The constants are the SHT_ types, and the SHF_ flags ALLOC and EXECUTABLE. */
public record Section(String name, int type, long flags, long offset, long size) {
    public static final int PROGBITS = 1;
    public static final int SYMTAB = 2;
    public static final int STRTAB = 3;
    public static final int RELA = 4;
    public static final int NOTE = 7;
    public static final int NOBITS = 8;
    public static final int DYNSYM = 11;

    public static final int ALLOC = 2;
    public static final int EXECUTABLE = 4;

    public boolean hasContent() {
        return type != NOBITS && type != 0;
    }

    /** Loaded data and the dynamic string table, as opposed to code, symbols and debugging data. */
    public boolean isPlainData() {
        return (type == PROGBITS || type == STRTAB) && (flags & (ALLOC | EXECUTABLE)) == ALLOC;
    }
}
