package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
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
    public static final int HEADER = 64;
    static final String UNNAMED_PREFIX = "amdgpu-0x";

    private static final int EM_AMDGPU = 224;
    private static final int OSABI_HSA = 64;
    private static final int NEWEST_VERSION = 6;
    private static final int PROGRAM_HEADER = 56;
    private static final int PT_LOAD = 1;
    private static final int PT_NOTE = 4;
    private static final int PF_X = 1;
    /** Objects up to this size are read whole when only their sections tell where the notes are. */
    private static final int SMALL = 16 << 20;

    private final Cursor object;
    private final ReadContext context;
    private final ByteBuffer header;
    private final CodeObjectNotes notes;
    private final CodeObjectInspector interior;
    private final KernelComparison bundle;
    private long notesEnd;

    private CodeObjectReader(Cursor object, ReadContext context, KernelComparison bundle) throws IOException {
        this.notes = new CodeObjectNotes(context.listedKernels());
        this.interior = new CodeObjectInspector(notes);
        this.bundle = bundle;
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
        return head.getLong(40) + (long) ObjectSections.HEADER * Binary.u16(head, 60);
    }

    public static DeviceCode read(Cursor object, ReadContext context) throws IOException {
        return read(object, context, new KernelComparison());
    }

    /** The result does not keep the kernels' names; the comparison does. */
    static DeviceCode read(Cursor object, ReadContext context, KernelComparison bundle) throws IOException {
        return new CodeObjectReader(object, context, bundle).read();
    }

    static boolean isLinked(ByteBuffer head) {
        return Binary.u16(head, 16) == ElfLayout.ET_DYN;
    }

    private DeviceCode read() throws IOException {
        int version = Binary.u8(header, 8) + 2;
        if (header.get(4) != 2 || (isHsa(header) && version > NEWEST_VERSION)) {
            throw new BadInputException("code object version " + version + " is not known");
        }
        int mach = Binary.u8(header, 48);
        Processor processor =
                version == 2 ? null : context.table().withMach(mach).orElse(null);
        List<ObjectPart> loaded = segments(PT_LOAD);
        readNotes(segments(PT_NOTE), processor == null);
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

    private void readNotes(List<ObjectPart> inSegments, boolean needsTarget) throws IOException {
        List<ObjectPart> parts = inSegments;
        if (parts.isEmpty() && object.length() <= SMALL && sectionTableFault() == null) {
            parts = new ObjectSections(peekTable(40, 60, ObjectSections.HEADER))
                    .ofType(Section.NOTE).stream()
                            .map(ObjectSections.Header::part)
                            .sorted(Comparator.comparingLong(ObjectPart::offset))
                            .toList();
        }
        for (ObjectPart part : parts) {
            interior.keepTables(object, part.offset(), context.limits());
            object.moveTo(part.offset(), "a note");
            notes.read(object.slice(part.size(), "a note segment"), needsTarget);
            notesEnd = part.end();
        }
    }

    private List<ObjectPart> segments(int type) throws IOException {
        ByteBuffer table = peekTable(32, 56, PROGRAM_HEADER);
        List<ObjectPart> parts = new ArrayList<>();
        for (int at = 0; at < table.limit(); at += PROGRAM_HEADER) {
            if (table.getInt(at) == type) {
                parts.add(new ObjectPart(
                        table.getLong(at + 8), table.getLong(at + 32), (table.getInt(at + 4) & PF_X) != 0));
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
        long start = header.getLong(40);
        int count = Binary.u16(header, 60);
        if (start == 0 || count == 0) {
            return "has no section headers";
        }
        if (start < 0 || start > object.length() - (long) count * ObjectSections.HEADER) {
            throw new BadInputException("truncated: the code object ends before its section headers do");
        }
        int names = Binary.u16(header, 62);
        return names == 0 || names >= count ? "has no section name table" : null;
    }

    private DeviceCode inspected(DeviceCode code, List<ObjectPart> loaded) throws IOException {
        String fault = sectionTableFault();
        long start = header.getLong(40);
        DeviceCode listed =
                code.with(new KernelSummary(null, List.of(), false, KernelSummary.Quality.ORDINARY, 0, notes.listed()));
        if (!isLinked(header)) {
            return listed;
        }
        if (fault != null) {
            return listed.damaged(fault);
        }
        object.moveTo(notesEnd, "the end of the notes");
        interior.pass(object, loaded, start, context.limits());
        object.moveTo(start, "the section headers");
        ObjectSections sections = new ObjectSections(
                object.peekExactly(Binary.u16(header, 60) * ObjectSections.HEADER, "the section headers"));
        String damage = sections.damage(object.length(), Binary.u16(header, 62));
        if (damage != null) {
            return listed.damaged(damage);
        }
        // Version 2 has no descriptors.
        if (code.codeObjectVersion() == 2) {
            return listed;
        }
        KernelTable table = interior.table(sections, bundle);
        DeviceCode described = code.with(interior.describe(sections, table));
        int kernels = table.hashes().sorted().length;
        if (notes.kernels() > 0) {
            return kernels == 0 ? described.damaged("has no symbols for the kernels in its metadata note") : described;
        }
        return kernels == 0
                ? described.counted(0)
                : described.counted(kernels).damaged("has kernels but no metadata note for them");
    }
}
