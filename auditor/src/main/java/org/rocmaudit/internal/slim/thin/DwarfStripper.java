package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.elf.Segment;
import org.rocmaudit.internal.input.gpu.CodeObjectReader;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/** Removes the debug sections from a linked code object. Everything that is loaded keeps its bytes and its offset. */
final class DwarfStripper {
    private static final int STT_FILE = 4;
    private static final int REMOVED = -1;

    private final ElfLayout elf;
    private final Limits limits;
    private final ByteBuffer header;
    private final SectionTable sections;
    /** For each section, its number in the result, or REMOVED. */
    private final int[] newNumbers;

    private DwarfStripper(ElfLayout elf, Limits limits) throws IOException {
        this.elf = elf;
        this.limits = limits;
        header = elf.read(0, Elf64.HEADER, "the ELF header");
        sections = SectionTable.of(elf, header);
        newNumbers = new int[sections.count()];
    }

    /** Returns the object itself if there is nothing to remove. */
    static Bytes strip(Bytes object, Limits limits) throws IOException {
        if (object.size() < Elf64.HEADER || !CodeObjectReader.isHsa(object.read(0, Elf64.HEADER, "the ELF header"))) {
            return object;
        }
        ElfLayout elf = ElfLayout.read(object, limits);
        boolean hasDwarf =
                elf.type() == ElfLayout.ET_DYN && elf.sections().stream().anyMatch(DwarfStripper::isDwarf);
        return hasDwarf ? new DwarfStripper(elf, limits).strip() : object;
    }

    private static boolean isDwarf(Section section) {
        return section.name().startsWith(".debug") && (section.flags() & Section.ALLOC) == 0;
    }

    private Bytes strip() throws IOException {
        StrayBytes.requireNone(elf, header, sections, Elf64.HEADER);
        int count = 0;
        long loadedEnd = Elf64.HEADER;
        for (int i = 0; i < newNumbers.length; i++) {
            newNumbers[i] = i > 0 && isDwarf(elf.sections().get(i - 1)) ? REMOVED : count++;
            if ((sections.isLoaded(i) && newNumbers[i] != i)
                    || (sections.type(i) == Section.RELA && !sections.isLoaded(i))) {
                throw new BadInputException("other sections of a code object depend on the place of its DWARF");
            }
        }
        for (Segment segment : elf.segments()) {
            loadedEnd = Math.max(loadedEnd, segment.offset() + segment.fileSize());
        }
        Pieces out = new Pieces().add(header).add(elf.bytes().part(Elf64.HEADER, loadedEnd - Elf64.HEADER));
        ByteBuffer table = Pieces.buffer(count * Elf64.SECTION_HEADER);
        for (int i = 0; i < newNumbers.length; i++) {
            if (newNumbers[i] != REMOVED) {
                if (i > 0 && !sections.isLoaded(i)) {
                    append(i, out);
                }
                int link = i * Elf64.SECTION_HEADER + Elf64.SH_LINK;
                sections.headers().putInt(link, renumbered(sections.headers().getInt(link)));
                table.put(sections.headers().slice(i * Elf64.SECTION_HEADER, Elf64.SECTION_HEADER));
            }
        }
        out.padTo(Pieces.aligned(out.size(), Long.BYTES));
        header.putLong(Elf64.E_SHOFF, out.size())
                .putShort(Elf64.E_SHNUM, (short) count)
                .putShort(Elf64.E_SHSTRNDX, (short) renumbered(Binary.u16(header, Elf64.E_SHSTRNDX)));
        return out.add(table);
    }

    /** A number past the table, such as SHN_ABS, stands for no section and stays as it is. */
    private int renumbered(int section) {
        return section >= 0 && section < newNumbers.length ? newNumbers[section] : section;
    }

    private void append(int section, Pieces out) throws IOException {
        long size = sections.type(section) == Section.NOBITS ? 0 : sections.get(section, Elf64.SH_SIZE);
        Bytes content = sections.type(section) == Section.SYMTAB
                ? symbolsKept(section)
                : elf.bytes().part(sections.get(section, Elf64.SH_OFFSET), size);
        out.padTo(Pieces.aligned(out.size(), Math.max(1, Math.min(sections.get(section, Elf64.SH_ADDRALIGN), 4096))));
        sections.set(section, Elf64.SH_OFFSET, out.size());
        sections.set(section, Elf64.SH_SIZE, content.size());
        out.add(content);
    }

    /** The symbol table without the symbols of removed sections and, as with llvm-objcopy, those of source files. */
    private Bytes symbolsKept(int section) throws IOException {
        ByteBuffer all = sections.content(section, elf, limits);
        ByteBuffer kept = Pieces.buffer(all.capacity());
        int locals = 0;
        for (int at = 0; at + Elf64.SYMBOL <= all.capacity(); at += Elf64.SYMBOL) {
            int newSection = renumbered(Binary.u16(all, at + Elf64.ST_SHNDX));
            int info = Binary.u8(all, at + Elf64.ST_INFO);
            if (newSection != REMOVED && (info & 0xf) != STT_FILE) {
                kept.put(all.putShort(at + Elf64.ST_SHNDX, (short) newSection).slice(at, Elf64.SYMBOL));
                locals += info >> 4 == 0 ? 1 : 0;
            }
        }
        // A symbol table's sh_info is the number of its local symbols.
        sections.headers().putInt(section * Elf64.SECTION_HEADER + Elf64.SH_INFO, locals);
        return new Pieces().add(kept).part(0, kept.position());
    }
}
