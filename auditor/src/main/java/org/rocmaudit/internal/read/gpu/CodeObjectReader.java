package org.rocmaudit.internal.read.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.CodeForm;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.isa.Feature;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.Processor;
import org.rocmaudit.internal.read.elf.ElfLayout;

/** Reads an AMDGPU ELF object in one forward pass: its header, its notes, then its section headers. */
public final class CodeObjectReader {
    public static final int HEADER = 64;
    static final String UNNAMED_PREFIX = "amdgpu-0x";

    private static final int EM_AMDGPU = 224;
    private static final int OSABI_HSA = 64;
    private static final int NEWEST_VERSION = 6;
    private static final int ET_DYN = 3;
    private static final int PROGRAM_HEADER = 56;
    private static final int SECTION_HEADER = 64;
    private static final int PT_NOTE = 4;
    private static final int SHT_SYMTAB = 2;
    private static final int SHT_STRTAB = 3;
    private static final int SHT_NOTE = 7;
    private static final int SHT_NOBITS = 8;
    private static final int SHT_DYNSYM = 11;
    /** Objects up to this size are read whole when only their sections tell where the notes are. */
    private static final int SMALL = 16 << 20;

    private final Cursor object;
    private final ReadContext context;
    private final ByteBuffer header;
    private final CodeObjectNotes notes = new CodeObjectNotes();

    private record Range(long offset, long size) {}

    private CodeObjectReader(Cursor object, ReadContext context) throws IOException {
        this.object = object;
        this.context = context;
        this.header = ByteBuffer.allocate(HEADER)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(object.peekExactly(HEADER, "the ELF header"));
    }

    public static boolean isAmdgpu(ByteBuffer head) {
        return Binary.has(head, 0, ElfLayout.MAGIC) && head.limit() >= 20 && Binary.u16(head, 18) == EM_AMDGPU;
    }

    /** ROCm loads only HSA objects; those of Mesa and PAL are graphics shaders. */
    public static boolean isHsa(ByteBuffer head) {
        return isAmdgpu(head) && head.get(4) == 2 && head.get(7) == OSABI_HSA;
    }

    /** The length of an object whose container does not state it: linkers put the section headers last. */
    static long impliedLength(ByteBuffer head) {
        if (head.limit() < HEADER || !isHsa(head) || Binary.u16(head, 52) != HEADER || head.getLong(40) < HEADER) {
            return -1;
        }
        return head.getLong(40) + (long) SECTION_HEADER * Binary.u16(head, 60);
    }

    public static DeviceCode read(Cursor object, ReadContext context) throws IOException {
        return new CodeObjectReader(object, context).read();
    }

    private DeviceCode read() throws IOException {
        int version = Binary.u8(header, 8) + 2;
        if (header.get(4) != 2 || (isHsa(header) && version > NEWEST_VERSION)) {
            throw new BadInputException("code object version " + version + " is not known");
        }
        int mach = Binary.u8(header, 48);
        Processor processor =
                version == 2 ? null : context.table().withMach(mach).orElse(null);
        readNotes(processor == null);
        GpuTarget target = processor == null
                ? notes.target()
                        .orElse(GpuTarget.of(UNNAMED_PREFIX + HexFormat.of().toHexDigits((byte) mach)))
                : GpuTarget.of(processor.name());
        return new DeviceCode(
                version == 2 ? target : withFlags(target.processor(), version, processor),
                CodeForm.NATIVE,
                version,
                notes.kernels(),
                object.length(),
                null,
                damage());
    }

    private GpuTarget withFlags(String name, int version, @Nullable Processor processor) {
        int flags = header.getInt(48);
        if (version == 3) {
            List<String> features = processor == null ? List.of() : processor.features();
            return new GpuTarget(
                    name,
                    switched(flags & 0x200, features.contains("sramecc")),
                    switched(flags & 0x100, features.contains("xnack")),
                    GpuTarget.NO_VERSION);
        }
        int genericVersion = GpuTarget.of(name).isGeneric() ? flags >>> 24 : GpuTarget.NO_VERSION;
        return new GpuTarget(name, setting(flags >> 10 & 3), setting(flags >> 8 & 3), genericVersion);
    }

    private static Feature switched(int bit, boolean processorHasFeature) {
        if (!processorHasFeature) {
            return Feature.ANY;
        }
        return bit != 0 ? Feature.ON : Feature.OFF;
    }

    private static Feature setting(int bits) {
        return switched(bits & 1, bits >= 2);
    }

    private void readNotes(boolean needsTarget) throws IOException {
        List<Range> ranges = ranges(32, 56, PROGRAM_HEADER, 0, PT_NOTE, 8);
        if (ranges.isEmpty() && object.length() <= SMALL && sectionTableFault() == null) {
            ranges = ranges(40, 60, SECTION_HEADER, 4, SHT_NOTE, 24);
        }
        for (Range range : ranges) {
            object.moveTo(range.offset(), "a note");
            notes.read(object.slice(range.size(), "a note segment"), needsTarget);
        }
    }

    /** The file ranges of one type in a header table. In both tables the size is at byte 32 of an entry. */
    private List<Range> ranges(int tableAt, int countAt, int entrySize, int typeAt, int type, int offsetAt)
            throws IOException {
        long start = header.getLong(tableAt);
        int count = Binary.u16(header, countAt);
        List<Range> ranges = new ArrayList<>();
        if (count > 0) {
            context.limits().table(start, "what precedes a header table");
            ByteBuffer front = object.peekExactly(
                    context.limits().table(start + (long) count * entrySize, "a header table"), "a header table");
            for (int at = (int) start; at < front.limit(); at += entrySize) {
                if (front.getInt(at + typeAt) == type) {
                    ranges.add(new Range(front.getLong(at + offsetAt), front.getLong(at + 32)));
                }
            }
        }
        ranges.sort(Comparator.comparingLong(Range::offset));
        return ranges;
    }

    private @Nullable String sectionTableFault() throws BadInputException {
        long start = header.getLong(40);
        int count = Binary.u16(header, 60);
        if (start == 0 || count == 0) {
            return "has no section headers";
        }
        if (start < 0 || start > object.length() - (long) count * SECTION_HEADER) {
            throw new BadInputException("truncated: the code object ends before its section headers do");
        }
        int names = Binary.u16(header, 62);
        return names == 0 || names >= count ? "has no section name table" : null;
    }

    /** ROCr finds kernels through the sections and their symbol table, which ld.so would never miss. */
    private @Nullable String damage() throws IOException {
        String fault = sectionTableFault();
        if (Binary.u16(header, 16) != ET_DYN) {
            return null;
        }
        long start = header.getLong(40);
        if (fault != null || start < object.position() || !object.isWorthReaching(start)) {
            return fault;
        }
        object.moveTo(start, "the section headers");
        ByteBuffer table = object.peekExactly(Binary.u16(header, 60) * SECTION_HEADER, "the section headers");
        boolean hasSymtab = false;
        for (int at = 0; at < table.limit(); at += SECTION_HEADER) {
            int type = table.getInt(at + 4);
            long size = table.getLong(at + 32);
            if (type != SHT_NOBITS
                    && (size < 0 || Long.compareUnsigned(table.getLong(at + 24), object.length() - size) > 0)) {
                return "has a section that lies outside it";
            }
            if (type == SHT_SYMTAB || type == SHT_DYNSYM) {
                hasSymtab |= type == SHT_SYMTAB;
                if (!isStringTable(table, Binary.u32(table, at + 40))) {
                    return "has a symbol table without its string table";
                }
            }
        }
        if (!isStringTable(table, Binary.u16(header, 62))) {
            return "has no section name table";
        }
        // ROCr reads .dynsym in its place only under LOADER_USE_DYNSYM.
        return hasSymtab ? null : "has no .symtab";
    }

    private static boolean isStringTable(ByteBuffer table, long index) {
        return index * SECTION_HEADER < table.limit() && table.getInt((int) index * SECTION_HEADER + 4) == SHT_STRTAB;
    }
}
