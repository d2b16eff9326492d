package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.model.facts.Kernel;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * Finds a linked code object's kernels, and whether they are stubs, unoptimised or carry DWARF. The object is read
 * forward only and its section headers come last, so the few parts that will be needed are kept as they pass: always
 * the symbol tables after the notes, and the code or .strtab only if the notes raise a suspicion.
 */
final class CodeObjectInspector {
    /** Three times the notes' size is kept for the kernels' symbols, and this much more for those of variables. */
    private static final int ROOM_FOR_OTHER_SYMBOLS = 16 << 20;

    private static final int KERNEL_ALIGNMENT = 256;
    private static final int CODE_PADDING = 4096;
    private static final int MAX_STRTAB_TAIL = 8 << 20;

    /** In bytes. A kernel that loads one argument and stores one value is already longer. */
    private static final int LONGEST_EMPTY_KERNEL = 16;

    /** s_trap 2, before gfx11 and since. */
    private static final List<Integer> TRAPS = List.of(0xbf920002, 0xbf900002);

    /** .comment, and the least that DWARF takes: .debug_info, .debug_abbrev and .debug_line. */
    private static final int LEAST_SECTIONS_WITH_DWARF = 4;

    /** The functions behind threadIdx, in the device library and in HIP 5's headers. Any optimisation inlines them. */
    private static final List<String> NEVER_LEFT_BY_OPTIMISER = List.of("__ockl_get_", "__HIP_ThreadIdxcl");

    private final CodeObjectNotes notes;
    private final TreeMap<Long, ByteBuffer> kept = new TreeMap<>();

    CodeObjectInspector(CodeObjectNotes notes) {
        this.notes = notes;
    }

    /** Keeps the bytes from the cursor up to the next note or the code, where linkers put .dynsym and .dynstr. */
    void keepTables(Cursor object, long upTo, Limits limits) throws IOException {
        keep(object, 0, Math.min(upTo, 3 * notes.bytes() + ROOM_FOR_OTHER_SYMBOLS), limits);
    }

    /** Keeps what is needed from between the notes and the section headers. */
    void keepUpToSections(Cursor object, List<ObjectPart> loaded, long sectionsAt, Limits limits) throws IOException {
        ObjectPart code = new ObjectPart(sectionsAt, 0, true);
        for (ObjectPart segment : loaded) {
            if (segment.isCode() && segment.offset() < code.offset()) {
                code = segment;
            }
        }
        keepTables(object, code.offset(), limits);
        // Only code this small can consist of stubs alone.
        if (code.size() <= (long) KERNEL_ALIGNMENT * notes.kernels() + CODE_PADDING) {
            keep(object, code.offset(), Math.min(code.end(), sectionsAt), limits);
        }
        if (notes.lookUnoptimised() && !notes.hasKernelWithoutCalls()) {
            // isUnoptimised will need .strtab, which lies just before the section headers.
            keep(object, sectionsAt - MAX_STRTAB_TAIL, sectionsAt, limits);
        }
    }

    private void keep(Cursor object, long from, long to, Limits limits) throws IOException {
        long start = Math.max(from, object.position());
        if (start < to) {
            object.moveTo(start, "a segment");
            byte[] content = new byte[limits.table(to - start, "a code object's symbols")];
            object.readNBytes(content, 0, content.length);
            kept.put(start, ByteBuffer.wrap(content));
        }
    }

    private @Nullable ByteBuffer keptBytes(long offset, long size) {
        Map.Entry<Long, ByteBuffer> run = kept.floorEntry(offset);
        if (run == null || size < 0 || offset - run.getKey() > run.getValue().limit() - size) {
            return null;
        }
        return run.getValue().slice((int) (offset - run.getKey()), (int) size).order(ByteOrder.LITTLE_ENDIAN);
    }

    KernelTable kernelTable(ObjectSections sections, KernelComparison comparison) throws BadInputException {
        for (ObjectSections.Header section : sections.ofType(Section.DYNSYM)) {
            ObjectPart names = sections.linkedFrom(section);
            ByteBuffer symbols =
                    keptBytes(section.part().offset(), section.part().size());
            ByteBuffer strings = keptBytes(names.offset(), names.size());
            if (symbols != null && strings != null) {
                return comparison.add(symbols, strings);
            }
        }
        throw new BadInputException(
                "the GPU code object's kernels cannot be read, as its symbol table (.dynsym) is absent or does not come first, as a linker puts it; check the file as it was before any tool rewrote it");
    }

    KernelSummary summarise(ObjectSections sections, KernelTable table) throws BadInputException {
        KernelSummary.Quality quality = KernelSummary.Quality.ORDINARY;
        if (isUnoptimised(sections)) {
            quality = KernelSummary.Quality.UNOPTIMISED;
        } else if (hasOnlyStubs(sections, table)) {
            quality = KernelSummary.Quality.STUBS;
        }
        List<Kernel> listed = new ArrayList<>(notes.listed());
        if (!listed.isEmpty()) {
            Map<String, KernelTable.Function> functions = table.functions();
            listed.replaceAll(kernel -> kernel.sized(functions
                    .getOrDefault(kernel.name(), new KernelTable.Function(0, 0))
                    .size()));
        }
        return new KernelSummary(table.hashes(), List.of(), false, quality, debugBytes(sections), List.copyOf(listed));
    }

    /** An optimised kernel that calls through a pointer has the metadata of -O0, so such calls must be ruled out. */
    private boolean isUnoptimised(ObjectSections sections) {
        if (!notes.lookUnoptimised()) {
            return false;
        }
        return notes.hasKernelWithoutCalls()
                || sections.ofType(Section.SYMTAB).stream()
                        .map(sections::linkedFrom)
                        .anyMatch(this::namesUninlinedAccessor);
    }

    private boolean namesUninlinedAccessor(ObjectPart strings) {
        long from = Math.max(strings.offset(), kept.isEmpty() ? 0 : kept.lastKey());
        ByteBuffer names = keptBytes(from, strings.end() - from);
        return names != null
                && NEVER_LEFT_BY_OPTIMISER.stream()
                        .anyMatch(new String(names.array(), names.arrayOffset(), names.limit(), ISO_8859_1)::contains);
    }

    private boolean hasOnlyStubs(ObjectSections sections, KernelTable table) throws BadInputException {
        for (ObjectSections.Header section : sections.ofType(Section.PROGBITS)) {
            ObjectPart text = section.part();
            ByteBuffer code = text.isCode() ? keptBytes(text.offset(), text.size()) : null;
            if (code != null && !table.hashes().equals(NameHashes.NONE)) {
                Map<String, KernelTable.Function> functions = table.functions();
                return table.names(any -> true).stream()
                        .map(functions::get)
                        .allMatch(
                                each -> each != null && isStub(code, each.address() - section.address(), each.size()));
            }
        }
        return false;
    }

    private static boolean isStub(ByteBuffer code, long at, long size) {
        return (size > 0 && size <= LONGEST_EMPTY_KERNEL)
                || (at >= 0 && at <= code.limit() - Integer.BYTES && TRAPS.contains(code.getInt((int) at)));
    }

    /** Section names were not kept, so DWARF is recognised as several data sections that are not loaded. */
    private static long debugBytes(ObjectSections sections) {
        int count = 0;
        long bytes = 0;
        for (ObjectSections.Header section : sections.ofType(Section.PROGBITS)) {
            if (!section.loaded()) {
                count++;
                bytes += section.part().size();
            }
        }
        return count < LEAST_SECTIONS_WITH_DWARF ? 0 : bytes;
    }
}
