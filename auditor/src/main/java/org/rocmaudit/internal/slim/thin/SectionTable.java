package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/**
 * The section headers of a 64-bit little-endian ELF file, as bytes that can be changed. Sections go by their number in
 * the file, which is one more than their index in {@link ElfLayout#sections}, since that leaves out section 0.
 */
record SectionTable(ByteBuffer headers) {
    static SectionTable of(ElfLayout elf, ByteBuffer header) throws IOException {
        int count = Binary.u16(header, Elf64.E_SHNUM);
        if (elf.sections().isEmpty()) {
            throw new BadInputException("it has no section headers");
        }
        if (elf.abi().bits() != Long.SIZE
                || elf.abi().bigEndian()
                || count != elf.sections().size() + 1
                || Binary.u16(header, Elf64.E_SHENTSIZE) != Elf64.SECTION_HEADER) {
            throw new BadInputException("it is not a 64-bit little-endian file with ordinary section headers");
        }
        return new SectionTable(
                elf.read(header.getLong(Elf64.E_SHOFF), count * Elf64.SECTION_HEADER, "the section headers"));
    }

    int count() {
        return headers.capacity() / Elf64.SECTION_HEADER;
    }

    int type(int section) {
        return headers.getInt(section * Elf64.SECTION_HEADER + Elf64.SH_TYPE);
    }

    boolean isLoaded(int section) {
        return (get(section, Elf64.SH_FLAGS) & Section.ALLOC) != 0;
    }

    /** The section that sh_link names, or section 0 if there is no such section. */
    int link(int section) {
        int link = headers.getInt(section * Elf64.SECTION_HEADER + Elf64.SH_LINK);
        return link >= 0 && link < count() ? link : 0;
    }

    Range offsets(int section) {
        return Range.sized(
                get(section, Elf64.SH_OFFSET), type(section) == Section.NOBITS ? 0 : get(section, Elf64.SH_SIZE));
    }

    long get(int section, int field) {
        return headers.getLong(section * Elf64.SECTION_HEADER + field);
    }

    void set(int section, int field, long value) {
        headers.putLong(section * Elf64.SECTION_HEADER + field, value);
    }

    ByteBuffer content(int section, ElfLayout elf, Limits limits) throws IOException {
        return elf.read(
                get(section, Elf64.SH_OFFSET), limits.table(get(section, Elf64.SH_SIZE), "a section"), "a section");
    }
}
