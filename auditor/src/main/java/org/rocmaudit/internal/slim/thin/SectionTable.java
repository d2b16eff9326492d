package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** The section headers of a 64-bit little-endian ELF file, as bytes that can be changed. */
record SectionTable(ByteBuffer headers) {
    static final int ENTRY = 64;
    static final int SYMBOL = 24;
    static final int RELA = 4;

    // Offsets in the ELF header.
    static final int TABLE_AT = 40;
    static final int COUNT_AT = 60;
    static final int NAMES_AT = 62;

    // Offsets in a section header.
    static final int TYPE = 4;
    static final int FLAGS = 8;
    static final int ADDRESS = 16;
    static final int OFFSET = 24;
    static final int SIZE = 32;
    static final int LINK = 40;
    static final int INFO = 44;
    static final int ALIGNMENT = 48;

    // Offsets in a symbol.
    static final int SYMBOL_SECTION = 6;
    static final int SYMBOL_VALUE = 8;
    static final int SYMBOL_SIZE = 16;

    static SectionTable of(ElfLayout elf, ByteBuffer header) throws IOException {
        int count = Binary.u16(header, COUNT_AT);
        if (elf.sections().isEmpty()) {
            throw new BadInputException("it has no section headers");
        }
        if (elf.abi().bits() != Long.SIZE
                || elf.abi().bigEndian()
                || count != elf.sections().size() + 1
                || Binary.u16(header, COUNT_AT - 2) != ENTRY) {
            throw new BadInputException("it is no 64-bit little-endian file with ordinary section headers");
        }
        return new SectionTable(elf.read(header.getLong(TABLE_AT), count * ENTRY, "the section headers"));
    }

    int count() {
        return headers.capacity() / ENTRY;
    }

    int type(int section) {
        return headers.getInt(section * ENTRY + TYPE);
    }

    boolean isLoaded(int section) {
        return (get(section, FLAGS) & Section.ALLOC) != 0;
    }

    long get(int section, int field) {
        return headers.getLong(section * ENTRY + field);
    }

    void set(int section, int field, long value) {
        headers.putLong(section * ENTRY + field, value);
    }

    ByteBuffer content(int section, ElfLayout elf, Limits limits) throws IOException {
        return elf.read(get(section, OFFSET), limits.table(get(section, SIZE), "a section"), "a section");
    }
}
