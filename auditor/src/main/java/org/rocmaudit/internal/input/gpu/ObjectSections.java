package org.rocmaudit.internal.input.gpu;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.support.bytes.Binary;

/** The section headers of a code object. */
final class ObjectSections {
    private final List<Header> all = new ArrayList<>();

    record Header(int type, boolean loaded, long address, ObjectPart part, long link) {}

    ObjectSections(ByteBuffer table) {
        for (int at = 0; at < table.limit(); at += Elf64.SECTION_HEADER) {
            long flags = table.getLong(at + Elf64.SH_FLAGS);
            ObjectPart part = new ObjectPart(
                    table.getLong(at + Elf64.SH_OFFSET),
                    table.getLong(at + Elf64.SH_SIZE),
                    (flags & Section.EXECUTABLE) != 0);
            all.add(new Header(
                    table.getInt(at + Elf64.SH_TYPE),
                    (flags & Section.ALLOC) != 0,
                    table.getLong(at + Elf64.SH_ADDR),
                    part,
                    Binary.u32(table, at + Elf64.SH_LINK)));
        }
    }

    /** The sections of this type that are not empty. */
    List<Header> ofType(int type) {
        List<Header> found = new ArrayList<>();
        for (Header section : all) {
            if (section.type == type && section.part.size() != 0) {
                found.add(section);
            }
        }
        return found;
    }

    /** The string table of a symbol table. Call it only after {@link #damage} has found nothing. */
    ObjectPart linkedFrom(Header symbols) {
        return all.get((int) symbols.link).part;
    }

    /** Why ROCr could not load the object, or null. Unlike ld.so, ROCr needs the section headers and .symtab. */
    @Nullable
    String damage(long objectSize, int namesIndex) {
        boolean hasSymtab = false;
        for (Header section : all) {
            long size = section.part.size();
            boolean liesOutside =
                    size < 0 || size > objectSize || Long.compareUnsigned(section.part.offset(), objectSize - size) > 0;
            if (section.type != Section.NOBITS && liesOutside) {
                return "has a section that lies outside it";
            }
            hasSymtab |= section.type == Section.SYMTAB;
            if ((section.type == Section.SYMTAB || section.type == Section.DYNSYM) && !isStringTable(section.link)) {
                return "has a symbol table without its string table";
            }
        }
        if (!isStringTable(namesIndex)) {
            return "has no section name table";
        }
        // ROCr reads .dynsym in its place only under LOADER_USE_DYNSYM.
        return hasSymtab ? null : "has no .symtab";
    }

    private boolean isStringTable(long index) {
        return index < all.size() && all.get((int) index).type == Section.STRTAB;
    }
}
