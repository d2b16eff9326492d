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
import org.jspecify.annotations.Nullable;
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

    private static final int EF_ARM_ABI_FLOAT_SOFT = 0x200;
    private static final int SHN_XINDEX = 0xffff;

    public static ElfLayout read(Bytes bytes, Limits limits) throws IOException {
        boolean is64Bit = bytes.read(0, 16, "the ELF header").get(Elf64.EI_CLASS) == Elf64.CLASS;
        int sectionCountAt = is64Bit ? Elf64.E_SHNUM : 48;
        ByteBuffer header = bytes.read(0, sectionCountAt + 4, "the ELF header");
        try {
            ElfFile elf = ElfFile.from(new HeaderBacking(bytes, sectionCountAt));
            int machine = Short.toUnsignedInt(elf.e_machine);
            boolean softFloat = machine == ElfMachine.ARM && (elf.e_flags & EF_ARM_ABI_FLOAT_SOFT) != 0;
            Abi abi = new Abi(machine, is64Bit ? 64 : 32, elf.ei_data == 2, softFloat);
            ElfLayout layout = new ElfLayout(
                    bytes, abi, elf.ei_osabi & 0xff, elf.e_type, segments(elf, is64Bit, bytes), new ArrayList<>());
            header.order(layout.order());
            layout.readSections(
                    unsigned(elf.e_shoff, is64Bit),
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

    private static List<Segment> segments(ElfFile elf, boolean is64Bit, Bytes bytes) throws BadInputException {
        List<Segment> segments = new ArrayList<>();
        if (elf.e_phnum > 0) {
            requireEntrySize(elf.e_phentsize, is64Bit ? Elf64.PROGRAM_HEADER : 32, "program");
            bytes.require(
                    unsigned(elf.e_phoff, is64Bit), (long) elf.e_phnum * elf.e_phentsize, "the program header table");
        }
        for (int i = 0; i < elf.e_phnum; i++) {
            ElfSegment segment = elf.getProgramHeader(i);
            segments.add(new Segment(
                    segment.p_type,
                    unsigned(segment.p_offset, is64Bit),
                    unsigned(segment.p_vaddr, is64Bit),
                    unsigned(segment.p_filesz, is64Bit),
                    unsigned(segment.p_memsz, is64Bit),
                    segment.isExecutable()));
        }
        return segments;
    }

    private static void requireEntrySize(int actual, int expected, String table) throws BadInputException {
        if (actual != expected) {
            throw new BadInputException("a " + table + " header has " + actual + " bytes instead of " + expected);
        }
    }

    private static long unsigned(long value, boolean is64Bit) {
        return is64Bit ? value : value & 0xffffffffL;
    }

    private void readSections(long offset, int entrySize, int headerCount, int headerNamesIndex, Limits limits)
            throws IOException {
        if (offset == 0 || (headerCount == 0 && (entrySize == 0 || offset >= bytes.size()))) {
            return;
        }
        int word = wordSize();
        requireEntrySize(entrySize, 16 + 6 * word, "section");
        // A count or an index too large for the ELF header is in sh_size or sh_link of section 0.
        ByteBuffer first = read(offset, entrySize, "the section header table");
        long count = headerCount != 0 ? headerCount : word(first, 8 + 3 * word);
        long namesIndex = headerNamesIndex != SHN_XINDEX ? headerNamesIndex : Binary.u32(first, 8 + 4 * word);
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

    /** The first section of this name, unless it takes no room in the file. */
    public @Nullable Section sectionWithContent(String name) {
        return section(name).filter(Section::hasContent).orElse(null);
    }

    public ByteBuffer read(Section section, Limits limits) throws IOException {
        return read(section.offset(), limits.table(section.size(), section.name()), section.name());
    }

    /** Checks that the file holds all of its loadable segments, and returns the offset at which they end. */
    public long requireLoadedContent() throws BadInputException {
        long end = 0;
        for (Segment segment : segments) {
            if (segment.type() == Segment.LOAD && segment.fileSize() != 0) {
                bytes.require(segment.offset(), segment.fileSize(), "a loadable segment");
                end = Math.max(end, segment.offset() + segment.fileSize());
            }
        }
        return end;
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

    /** The file offset from which an address is loaded. */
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
