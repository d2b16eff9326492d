package org.rocmaudit.internal.input.gpu;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.support.bytes.Binary;

/** The section headers of a code object. */
final class ObjectSections {
    static final int HEADER = 64;

    private final List<Header> all = new ArrayList<>();

    record Header(int type, boolean loaded, long address, ObjectPart part, long link) {}

    ObjectSections(ByteBuffer table) {
        for (int at = 0; at < table.limit(); at += HEADER) {
            long flags = table.getLong(at + 8);
            all.add(new Header(
                    table.getInt(at + 4),
                    (flags & Section.ALLOC) != 0,
                    table.getLong(at + 16),
                    new ObjectPart(table.getLong(at + 24), table.getLong(at + 32), (flags & Section.EXECUTABLE) != 0),
                    Binary.u32(table, at + 40)));
        }
    }

    /** Those that are not empty. */
    List<Header> ofType(int type) {
        List<Header> found = new ArrayList<>();
        for (Header section : all) {
            if (section.type == type && section.part.size() != 0) {
                found.add(section);
            }
        }
        return found;
    }

    /** The strings of a symbol table, in an object without damage. */
    ObjectPart linkedFrom(Header symbols) {
        return all.get((int) symbols.link).part;
    }

    /** ROCr finds kernels through the sections and their symbol table, which ld.so would never miss. */
    @Nullable
    String damage(long objectSize, int sectionNames) {
        boolean hasSymtab = false;
        for (Header section : all) {
            long size = section.part.size();
            if (section.type != Section.NOBITS
                    && (size < 0
                            || size > objectSize
                            || Long.compareUnsigned(section.part.offset(), objectSize - size) > 0)) {
                return "has a section that lies outside it";
            }
            hasSymtab |= section.type == Section.SYMTAB;
            if ((section.type == Section.SYMTAB || section.type == Section.DYNSYM) && !isStringTable(section.link)) {
                return "has a symbol table without its string table";
            }
        }
        if (!isStringTable(sectionNames)) {
            return "has no section name table";
        }
        // ROCr reads .dynsym in its place only under LOADER_USE_DYNSYM.
        return hasSymtab ? null : "has no .symtab";
    }

    private boolean isStringTable(long index) {
        return index < all.size() && all.get((int) index).type == Section.STRTAB;
    }
}
