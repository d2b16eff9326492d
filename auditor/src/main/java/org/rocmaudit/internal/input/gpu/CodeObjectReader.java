package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.ElfMachine;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.elf.Segment;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.target.Feature;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads an AMDGPU ELF object in one forward pass: its header, its notes, its symbols, then its section headers. */
public final class CodeObjectReader {
    /** With the number in e_flags, names a processor that the target table does not know. */
    static final String UNNAMED_PREFIX = "amdgpu-0x";

    private static final int OSABI_HSA = 64;
    private static final int NEWEST_VERSION = 6;

    private static final int PF_X = 1;
    /** An object without PT_NOTE is held in memory up to this size, to find its notes through its sections. */
    private static final int MAX_READ_WHOLE = 16 << 20;

    private final Cursor object;
    private final ReadContext context;
    private final ByteBuffer header;
    private final CodeObjectNotes notes;
    private final CodeObjectInspector inspector;
    private final KernelComparison comparison;
    private long notesEnd;

    private CodeObjectReader(Cursor object, ReadContext context, KernelComparison comparison) throws IOException {
        this.notes = new CodeObjectNotes(context.listedKernels());
        this.inspector = new CodeObjectInspector(notes);
        this.comparison = comparison;
        this.object = object;
        this.context = context;
        this.header = ByteBuffer.allocate(Elf64.HEADER)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(object.peekExactly(Elf64.HEADER, "the ELF header"));
    }

    public static boolean isAmdgpu(ByteBuffer head) {
        return Binary.has(head, 0, ElfLayout.MAGIC)
                && head.limit() >= 20
                && Binary.u16(head, Elf64.E_MACHINE) == ElfMachine.AMDGPU;
    }

    /** ROCm loads only HSA objects; those of Mesa and PAL are graphics shaders. */
    public static boolean isHsa(ByteBuffer head) {
        return isAmdgpu(head) && head.get(Elf64.EI_CLASS) == Elf64.CLASS && head.get(Elf64.EI_OSABI) == OSABI_HSA;
    }

    /** The length of an object whose container does not state it, or -1. Linkers put the section headers last. */
    static long impliedLength(ByteBuffer head) {
        if (head.limit() < Elf64.HEADER
                || !isHsa(head)
                || Binary.u16(head, Elf64.E_EHSIZE) != Elf64.HEADER
                || head.getLong(Elf64.E_SHOFF) < Elf64.HEADER) {
            return -1;
        }
        return head.getLong(Elf64.E_SHOFF) + (long) Elf64.SECTION_HEADER * Binary.u16(head, Elf64.E_SHNUM);
    }

    public static DeviceCode read(Cursor object, ReadContext context) throws IOException {
        return read(object, context, new KernelComparison());
    }

    /** Also adds the object's kernel names to the comparison. The result has only their hashes. */
    static DeviceCode read(Cursor object, ReadContext context, KernelComparison comparison) throws IOException {
        return new CodeObjectReader(object, context, comparison).read();
    }

    static boolean isLinked(ByteBuffer head) {
        return Binary.u16(head, Elf64.E_TYPE) == ElfLayout.ET_DYN;
    }

    private DeviceCode read() throws IOException {
        int version = Binary.u8(header, Elf64.EI_ABIVERSION) + 2;
        if (header.get(Elf64.EI_CLASS) != Elf64.CLASS || (isHsa(header) && version > NEWEST_VERSION)) {
            throw BadInputException.unknown("code object version " + version);
        }
        // The low byte of e_flags names the processor, except in version 2, where a note does.
        int mach = Binary.u8(header, Elf64.E_FLAGS);
        Processor processor =
                version == 2 ? null : context.table().withMach(mach).orElse(null);
        List<ObjectPart> loaded = segments(Segment.LOAD);
        readNotes(segments(Segment.NOTE), processor == null);
        GpuTarget target = processor == null
                ? notes.target()
                        .orElse(GpuTarget.of(UNNAMED_PREFIX + HexFormat.of().toHexDigits((byte) mach)))
                : GpuTarget.of(processor.name());
        DeviceCode code = new DeviceCode(
                version == 2 ? target : withFlags(target.processor(), version, processor),
                CodeForm.NATIVE,
                version,
                notes.kernels(),
                object.length(),
                null,
                null);
        return inspected(code, loaded);
    }

    /** Adds sramecc and xnack from e_flags. Version 3 has one bit for each, and later versions have two. */
    private GpuTarget withFlags(String name, int version, @Nullable Processor processor) {
        int flags = header.getInt(Elf64.E_FLAGS);
        if (version == 3) {
            List<String> features = processor == null ? List.of() : processor.features();
            return new GpuTarget(
                    name,
                    feature(flags & 0x200, features.contains("sramecc")),
                    feature(flags & 0x100, features.contains("xnack")),
                    GpuTarget.NO_VERSION);
        }
        int genericVersion = GpuTarget.of(name).isGeneric() ? flags >>> 24 : GpuTarget.NO_VERSION;
        return new GpuTarget(name, featureOfTwoBits(flags >> 10 & 3), featureOfTwoBits(flags >> 8 & 3), genericVersion);
    }

    private static Feature feature(int bit, boolean processorHasFeature) {
        if (!processorHasFeature) {
            return Feature.ANY;
        }
        return bit != 0 ? Feature.ON : Feature.OFF;
    }

    /** 0 is unsupported, 1 is any, 2 is off and 3 is on. */
    private static Feature featureOfTwoBits(int bits) {
        return feature(bits & 1, bits >= 2);
    }

    private void readNotes(List<ObjectPart> inSegments, boolean needsTarget) throws IOException {
        List<ObjectPart> parts = inSegments;
        if (parts.isEmpty() && object.length() <= MAX_READ_WHOLE && sectionTableFault() == null) {
            parts = new ObjectSections(peekTable(Elf64.E_SHOFF, Elf64.E_SHNUM, Elf64.SECTION_HEADER))
                    .ofType(Section.NOTE).stream()
                            .map(ObjectSections.Header::part)
                            .sorted(Comparator.comparingLong(ObjectPart::offset))
                            .toList();
        }
        for (ObjectPart part : parts) {
            inspector.keepTables(object, part.offset(), context.limits());
            object.moveTo(part.offset(), "a note");
            notes.read(object.slice(part.size(), "a note segment"), needsTarget);
            notesEnd = part.end();
        }
    }

    private List<ObjectPart> segments(int type) throws IOException {
        ByteBuffer table = peekTable(Elf64.E_PHOFF, Elf64.E_PHNUM, Elf64.PROGRAM_HEADER);
        List<ObjectPart> parts = new ArrayList<>();
        for (int at = 0; at < table.limit(); at += Elf64.PROGRAM_HEADER) {
            if (table.getInt(at) == type) {
                boolean isCode = (table.getInt(at + Elf64.P_FLAGS) & PF_X) != 0;
                parts.add(
                        new ObjectPart(table.getLong(at + Elf64.P_OFFSET), table.getLong(at + Elf64.P_FILESZ), isCode));
            }
        }
        parts.sort(Comparator.comparingLong(ObjectPart::offset));
        return parts;
    }

    private ByteBuffer peekTable(int tableAt, int countAt, int entrySize) throws IOException {
        int size = Binary.u16(header, countAt) * entrySize;
        int start = size == 0 ? 0 : context.limits().table(header.getLong(tableAt), "what precedes a header table");
        return object.peekExactly(context.limits().table((long) start + size, "a header table"), "a header table")
                .slice(start, size)
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private @Nullable String sectionTableFault() throws BadInputException {
        long start = header.getLong(Elf64.E_SHOFF);
        int count = Binary.u16(header, Elf64.E_SHNUM);
        if (start == 0 || count == 0) {
            return "has no section headers";
        }
        if (start < 0 || start > object.length() - (long) count * Elf64.SECTION_HEADER) {
            throw new BadInputException("truncated: the code object ends before its section headers do");
        }
        int names = Binary.u16(header, Elf64.E_SHSTRNDX);
        return names == 0 || names >= count ? "has no section name table" : null;
    }

    /** Adds what the symbols and sections show, and marks an object that ROCr could not use as damaged. */
    private DeviceCode inspected(DeviceCode code, List<ObjectPart> loaded) throws IOException {
        String fault = sectionTableFault();
        long start = header.getLong(Elf64.E_SHOFF);
        DeviceCode fromNotes =
                code.with(new KernelSummary(null, List.of(), false, KernelSummary.Quality.ORDINARY, 0, notes.listed()));
        if (!isLinked(header)) {
            return fromNotes;
        }
        if (fault != null) {
            return fromNotes.damaged(fault);
        }
        object.moveTo(notesEnd, "the end of the notes");
        inspector.keepUpToSections(object, loaded, start, context.limits());
        object.moveTo(start, "the section headers");
        ObjectSections sections = new ObjectSections(
                object.peekExactly(Binary.u16(header, Elf64.E_SHNUM) * Elf64.SECTION_HEADER, "the section headers"));
        String damage = sections.damage(object.length(), Binary.u16(header, Elf64.E_SHSTRNDX));
        if (damage != null) {
            return fromNotes.damaged(damage);
        }
        // Version 2 has no NAME.kd symbols, by which kernels are recognised.
        if (code.codeObjectVersion() == 2) {
            return fromNotes;
        }
        KernelTable table = inspector.kernelTable(sections, comparison);
        DeviceCode described = code.with(inspector.summarise(sections, table));
        int kernels = table.hashes().sorted().length;
        if (notes.kernels() > 0) {
            return kernels == 0 ? described.damaged("has no symbols for the kernels in its metadata note") : described;
        }
        return kernels == 0
                ? described.counted(0)
                : described.counted(kernels).damaged("has kernels but no metadata note for them");
    }
}
