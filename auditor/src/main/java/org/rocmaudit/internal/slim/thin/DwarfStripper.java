package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.elf.Segment;
import org.rocmaudit.internal.input.gpu.CodeObjectReader;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/** Takes the debug sections out of a linked code object. All that is loaded keeps its bytes and its place. */
final class DwarfStripper {
    private static final int ELF_HEADER = 64;
    private static final int STT_FILE = 4;
    private static final int REMOVED = -1;

    private final ElfLayout elf;
    private final Limits limits;
    private final ByteBuffer header;
    private final SectionTable sections;
    private final int[] numbers;

    private DwarfStripper(ElfLayout elf, Limits limits) throws IOException {
        this.elf = elf;
        this.limits = limits;
        header = elf.read(0, ELF_HEADER, "the ELF header");
        sections = SectionTable.of(elf, header);
        numbers = new int[sections.count()];
    }

    /** The very same bytes where there is nothing to take out. */
    static Bytes strip(Bytes object, Limits limits) throws IOException {
        if (object.size() < ELF_HEADER || !CodeObjectReader.isHsa(object.read(0, ELF_HEADER, "the ELF header"))) {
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
        int count = 0;
        long loadedEnd = ELF_HEADER;
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = i > 0 && isDwarf(elf.sections().get(i - 1)) ? REMOVED : count++;
            if ((sections.isLoaded(i) && numbers[i] != i)
                    || (sections.type(i) == SectionTable.RELA && !sections.isLoaded(i))) {
                throw new BadInputException("other sections of a code object depend on the place of its DWARF");
            }
        }
        for (Segment segment : elf.segments()) {
            loadedEnd = Math.max(loadedEnd, segment.offset() + segment.fileSize());
        }
        Pieces out = new Pieces().add(header).add(elf.bytes().part(ELF_HEADER, loadedEnd - ELF_HEADER));
        ByteBuffer table = Pieces.buffer(count * SectionTable.ENTRY);
        for (int i = 0; i < numbers.length; i++) {
            if (numbers[i] != REMOVED) {
                if (i > 0 && !sections.isLoaded(i)) {
                    append(i, out);
                }
                int link = i * SectionTable.ENTRY + SectionTable.LINK;
                sections.headers().putInt(link, renumbered(sections.headers().getInt(link)));
                table.put(sections.headers().slice(i * SectionTable.ENTRY, SectionTable.ENTRY));
            }
        }
        out.padTo(Pieces.aligned(out.size(), Long.BYTES));
        header.putLong(SectionTable.TABLE_AT, out.size())
                .putShort(SectionTable.COUNT_AT, (short) count)
                .putShort(SectionTable.NAMES_AT, (short) renumbered(Binary.u16(header, SectionTable.NAMES_AT)));
        return out.add(table);
    }

    /** A number past the table stands for no section, and stays. */
    private int renumbered(int section) {
        return section >= 0 && section < numbers.length ? numbers[section] : section;
    }

    private void append(int section, Pieces out) throws IOException {
        long size = sections.type(section) == Section.NOBITS ? 0 : sections.get(section, SectionTable.SIZE);
        Bytes content = sections.type(section) == Section.SYMTAB
                ? symbols(section)
                : elf.bytes().part(sections.get(section, SectionTable.OFFSET), size);
        out.padTo(Pieces.aligned(
                out.size(), Math.max(1, Math.min(sections.get(section, SectionTable.ALIGNMENT), 4096))));
        sections.set(section, SectionTable.OFFSET, out.size());
        sections.set(section, SectionTable.SIZE, content.size());
        out.add(content);
    }

    /** The names of source files go too, as they do with llvm-objcopy. */
    private Bytes symbols(int section) throws IOException {
        ByteBuffer all = sections.content(section, elf, limits);
        ByteBuffer kept = Pieces.buffer(all.capacity());
        int locals = 0;
        for (int at = 0; at + SectionTable.SYMBOL <= all.capacity(); at += SectionTable.SYMBOL) {
            int home = renumbered(Binary.u16(all, at + SectionTable.SYMBOL_SECTION));
            int info = Binary.u8(all, at + 4);
            if (home != REMOVED && (info & 0xf) != STT_FILE) {
                kept.put(all.putShort(at + SectionTable.SYMBOL_SECTION, (short) home)
                        .slice(at, SectionTable.SYMBOL));
                locals += info >> 4 == 0 ? 1 : 0;
            }
        }
        sections.headers().putInt(section * SectionTable.ENTRY + SectionTable.INFO, locals);
        return new Pieces().add(kept).part(0, kept.position());
    }
}
