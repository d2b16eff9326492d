package org.rocmaudit.internal.input.elf;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfException;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSegment;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/** The header, segments and sections of an ELF file. */
public record ElfLayout(Bytes bytes, Abi abi, int osAbi, int type, List<Segment> segments, List<Section> sections) {
    public static final String MAGIC = "\177ELF";

    public static final int ET_DYN = 3;
    static final int ET_REL = 1;
    static final int ET_EXEC = 2;

    private static final int EM_ARM = 40;
    private static final int EF_ARM_ABI_FLOAT_SOFT = 0x200;
    private static final int EXTENDED_INDEX = 0xffff;

    public static ElfLayout read(Bytes bytes, Limits limits) throws IOException {
        boolean wide = bytes.read(0, 16, "the ELF header").get(4) == 2;
        int sectionCountAt = wide ? 60 : 48;
        ByteBuffer header = bytes.read(0, sectionCountAt + 4, "the ELF header");
        try {
            ElfFile elf = ElfFile.from(new HeaderBacking(bytes, sectionCountAt));
            int machine = Short.toUnsignedInt(elf.e_machine);
            boolean softFloat = machine == EM_ARM && (elf.e_flags & EF_ARM_ABI_FLOAT_SOFT) != 0;
            Abi abi = new Abi(machine, wide ? 64 : 32, elf.ei_data == 2, softFloat);
            ElfLayout layout = new ElfLayout(
                    bytes, abi, elf.ei_osabi & 0xff, elf.e_type, segments(elf, wide, bytes), new ArrayList<>());
            header.order(layout.order());
            layout.readSections(
                    unsigned(elf.e_shoff, wide),
                    elf.e_shentsize,
                    Binary.u16(header, sectionCountAt),
                    Binary.u16(header, sectionCountAt + 2),
                    limits);
            return layout;
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (ElfException | NegativeArraySizeException e) {
            throw new BadInputException("the ELF header is invalid: " + e.getMessage());
        }
    }

    private static List<Segment> segments(ElfFile elf, boolean wide, Bytes bytes) throws BadInputException {
        List<Segment> segments = new ArrayList<>();
        if (elf.e_phnum > 0) {
            requireEntrySize(elf.e_phentsize, wide ? 56 : 32, "program");
            bytes.require(
                    unsigned(elf.e_phoff, wide), (long) elf.e_phnum * elf.e_phentsize, "the program header table");
        }
        for (int i = 0; i < elf.e_phnum; i++) {
            ElfSegment segment = elf.getProgramHeader(i);
            segments.add(new Segment(
                    segment.p_type,
                    unsigned(segment.p_offset, wide),
                    unsigned(segment.p_vaddr, wide),
                    unsigned(segment.p_filesz, wide),
                    unsigned(segment.p_memsz, wide),
                    segment.isExecutable()));
        }
        return segments;
    }

    private static void requireEntrySize(int actual, int expected, String table) throws BadInputException {
        if (actual != expected) {
            throw new BadInputException("a " + table + " header has " + actual + " bytes instead of " + expected);
        }
    }

    private static long unsigned(long value, boolean wide) {
        return wide ? value : value & 0xffffffffL;
    }

    private void readSections(long offset, int entrySize, int shortCount, int shortNames, Limits limits)
            throws IOException {
        if (offset == 0 || (shortCount == 0 && (entrySize == 0 || offset >= bytes.size()))) {
            return;
        }
        int word = wordSize();
        requireEntrySize(entrySize, 16 + 6 * word, "section");
        ByteBuffer first = read(offset, entrySize, "the section header table");
        long count = shortCount != 0 ? shortCount : word(first, 8 + 3 * word);
        long namesIndex = shortNames != EXTENDED_INDEX ? shortNames : Binary.u32(first, 8 + 4 * word);
        limits.table(count, "the section header table");
        ByteBuffer table =
                read(offset, limits.table(count * entrySize, "the section header table"), "the section header table");
        if (namesIndex == 0 || count == 0) {
            // Without names, sections say no more than segments do.
            return;
        }
        if (namesIndex >= count) {
            throw new BadInputException("the section names are in section " + namesIndex + " of " + count);
        }
        Section nameTable = section(table, (int) namesIndex * entrySize, "");
        ByteBuffer names =
                read(nameTable.offset(), limits.table(nameTable.size(), "the section names"), "the section name table");
        long nameBytes = 0;
        for (int at = entrySize; at < table.limit(); at += entrySize) {
            String name = Binary.cString(names, Binary.u32(table, at), limits, "a section name");
            nameBytes += name.length();
            limits.table(nameBytes, "the section names");
            Section section = section(table, at, name);
            if (section.hasContent() && section.size() != 0) {
                bytes.require(section.offset(), section.size(), "section " + name);
            }
            sections.add(section);
        }
    }

    private Section section(ByteBuffer table, int at, String name) {
        int word = wordSize();
        return new Section(
                name,
                table.getInt(at + 4),
                word(table, at + 8),
                word(table, at + 8 + 2 * word),
                word(table, at + 8 + 3 * word));
    }

    public Optional<Section> section(String name) {
        return sections.stream().filter(section -> section.name().equals(name)).findFirst();
    }

    Optional<Segment> segment(int wantedType) {
        return segments.stream()
                .filter(segment -> segment.type() == wantedType && segment.fileSize() != 0)
                .findFirst();
    }

    /** A detached debug file keeps every section header, but not the content of the loaded ones. */
    public boolean isDebugFile() {
        return Stream.of(".text", ".dynamic")
                .flatMap(name -> section(name).stream())
                .anyMatch(each -> !each.hasContent());
    }

    long offsetOf(long address, String what) throws BadInputException {
        return findOffset(address)
                .orElseThrow(() -> new BadInputException(
                        what + " is at address 0x" + Long.toHexString(address) + ", which no segment maps"));
    }

    public Optional<Long> findOffset(long address) {
        for (Segment segment : segments) {
            if (segment.type() == Segment.LOAD
                    && Long.compareUnsigned(address - segment.address(), segment.fileSize()) < 0) {
                return Optional.of(address - segment.address() + segment.offset());
            }
        }
        return Optional.empty();
    }

    public ByteBuffer read(long offset, int length, String what) throws IOException {
        return bytes.read(offset, length, what).order(order());
    }

    int wordSize() {
        return abi.bits() / Byte.SIZE;
    }

    long word(ByteBuffer buffer, int at) {
        return abi.bits() == Long.SIZE ? buffer.getLong(at) : Binary.u32(buffer, at);
    }

    private ByteOrder order() {
        return abi.bigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }
}
