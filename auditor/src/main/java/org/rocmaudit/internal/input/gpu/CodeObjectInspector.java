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
 * Looks inside a linked code object. Its section headers come last, so the few parts that they may point to are kept as
 * they pass: the tables that follow the notes, and code or names only where the notes give cause.
 */
final class CodeObjectInspector {
    /** Beside the kernels' names, which the notes hold twice as well, the tables have the variables'. */
    private static final int OTHER_SYMBOLS = 16 << 20;

    private static final int KERNEL_ALIGNMENT = 256;
    private static final int CODE_PADDING = 4096;
    private static final int LAST_NAMES = 8 << 20;

    /** Loading an argument and storing one value takes more. */
    private static final int LONGEST_EMPTY_KERNEL = 16;

    /** s_trap 2, before gfx11 and since. */
    private static final List<Integer> TRAPS = List.of(0xbf920002, 0xbf900002);

    /** A compiler's .comment, and the least that DWARF takes: units, their abbreviations, and lines. */
    private static final int LEAST_SECTIONS_WITH_DWARF = 4;

    /** The accessors of a thread's position, which any optimisation inlines: the device library's, and those of HIP 5's headers. */
    private static final List<String> NEVER_LEFT_BY_OPTIMISER = List.of("__ockl_get_", "__HIP_ThreadIdxcl");

    private final CodeObjectNotes notes;
    private final TreeMap<Long, ByteBuffer> kept = new TreeMap<>();

    CodeObjectInspector(CodeObjectNotes notes) {
        this.notes = notes;
    }

    /** Keeps what lies between here and the next note or the code. */
    void keepTables(Cursor object, long upTo, Limits limits) throws IOException {
        keep(object, 0, Math.min(upTo, 3 * notes.bytes() + OTHER_SYMBOLS), limits);
    }

    /** Moves on from the notes, but not past the section headers. */
    void pass(Cursor object, List<ObjectPart> loaded, long sectionsAt, Limits limits) throws IOException {
        ObjectPart code = new ObjectPart(sectionsAt, 0, true);
        for (ObjectPart segment : loaded) {
            code = segment.isCode() && segment.offset() < code.offset() ? segment : code;
        }
        keepTables(object, code.offset(), limits);
        if (code.size() <= (long) KERNEL_ALIGNMENT * notes.kernels() + CODE_PADDING) {
            keep(object, code.offset(), Math.min(code.end(), sectionsAt), limits);
        }
        if (notes.lookUnoptimised() && !notes.haveKernelWithoutCalls()) {
            keep(object, sectionsAt - LAST_NAMES, sectionsAt, limits);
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

    private @Nullable ByteBuffer bytes(long offset, long size) {
        Map.Entry<Long, ByteBuffer> run = kept.floorEntry(offset);
        return run == null || size < 0 || offset - run.getKey() > run.getValue().limit() - size
                ? null
                : run.getValue()
                        .slice((int) (offset - run.getKey()), (int) size)
                        .order(ByteOrder.LITTLE_ENDIAN);
    }

    KernelTable table(ObjectSections sections, KernelComparison bundle) throws BadInputException {
        for (ObjectSections.Header section : sections.ofType(Section.DYNSYM)) {
            ObjectPart names = sections.linkedFrom(section);
            ByteBuffer symbols = bytes(section.part().offset(), section.part().size());
            ByteBuffer strings = bytes(names.offset(), names.size());
            if (symbols != null && strings != null) {
                return bundle.add(symbols, strings);
            }
        }
        throw new BadInputException("the code object has no .dynsym ahead of its code, so its kernels cannot be read");
    }

    KernelSummary describe(ObjectSections sections, KernelTable table) throws BadInputException {
        KernelSummary.Quality quality = isUnoptimised(sections)
                ? KernelSummary.Quality.UNOPTIMISED
                : hasOnlyStubs(sections, table) ? KernelSummary.Quality.STUBS : KernelSummary.Quality.ORDINARY;
        List<Kernel> listed = new ArrayList<>(notes.listed());
        if (!listed.isEmpty()) {
            Map<String, KernelTable.Function> functions = table.functions();
            listed.replaceAll(kernel -> kernel.sized(functions
                    .getOrDefault(kernel.name(), new KernelTable.Function(0, 0))
                    .size()));
        }
        return new KernelSummary(table.hashes(), List.of(), false, quality, debugBytes(sections), List.copyOf(listed));
    }

    /** An optimised kernel looks the same in the notes if it calls through a pointer, so that has to be ruled out. */
    private boolean isUnoptimised(ObjectSections sections) {
        if (!notes.lookUnoptimised()) {
            return false;
        }
        return notes.haveKernelWithoutCalls()
                || sections.ofType(Section.SYMTAB).stream()
                        .map(sections::linkedFrom)
                        .anyMatch(this::namesUninlinedAccessor);
    }

    private boolean namesUninlinedAccessor(ObjectPart strings) {
        long from = Math.max(strings.offset(), kept.isEmpty() ? 0 : kept.lastKey());
        ByteBuffer names = bytes(from, strings.end() - from);
        return names != null
                && NEVER_LEFT_BY_OPTIMISER.stream()
                        .anyMatch(new String(names.array(), names.arrayOffset(), names.limit(), ISO_8859_1)::contains);
    }

    private boolean hasOnlyStubs(ObjectSections sections, KernelTable table) throws BadInputException {
        for (ObjectSections.Header section : sections.ofType(Section.PROGBITS)) {
            ObjectPart text = section.part();
            ByteBuffer code = text.isCode() ? bytes(text.offset(), text.size()) : null;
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

    /** The sections' names have passed by the time that their place is known, so DWARF is told by not being loaded. */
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
