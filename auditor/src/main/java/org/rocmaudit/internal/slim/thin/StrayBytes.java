package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Bytes;

/** Finds data that no header describes. Its reader may go by a file offset, so it can be neither moved nor dropped. */
final class StrayBytes {
    /** Zeros, and the letters with which patchelf overwrites what it has moved. */
    private static final String FILLERS = "\0XZ";

    private static final int LONGEST_FINAL_PADDING = 16;
    private static final int BLOCK = 1 << 16;

    private StrayBytes() {}

    /** Looks at an ELF file from an offset on. */
    static void requireNone(ElfLayout elf, ByteBuffer header, SectionTable sections, long from) throws IOException {
        List<Range> described = new ArrayList<>(List.of(
                new Range(0, from),
                Range.sized(header.getLong(Elf64.E_PHOFF), (long) elf.segments().size() * Elf64.PROGRAM_HEADER),
                Range.sized(header.getLong(Elf64.E_SHOFF), sections.headers().capacity())));
        elf.segments().forEach(segment -> described.add(Range.sized(segment.offset(), segment.fileSize())));
        long unloadedEnd = 0;
        for (int i = 1; i < sections.count(); i++) {
            described.add(sections.offsets(i));
            unloadedEnd = sections.isLoaded(i)
                    ? unloadedEnd
                    : Math.max(unloadedEnd, sections.offsets(i).end());
        }
        // patchelf writes the section headers anew, and leaves the old ones where the linker put them.
        Range old = Range.sized(
                Pieces.aligned(unloadedEnd, Long.BYTES), sections.headers().capacity());
        if (old.end() <= elf.bytes().size()
                && names(elf.read(old.start(), (int) old.size(), "padding")).equals(names(sections.headers()))) {
            described.add(old);
        }
        requireNone(elf.bytes(), described);
    }

    /** The sh_name of each section header, in any order. */
    private static Set<Integer> names(ByteBuffer headers) {
        return IntStream.range(0, headers.limit() / Elf64.SECTION_HEADER)
                .mapToObj(i -> headers.getInt(i * Elf64.SECTION_HEADER))
                .collect(Collectors.toSet());
    }

    static void requireNone(Bytes bytes, List<Range> described) throws IOException {
        long end = 0;
        for (Range range : described.stream()
                .sorted(Comparator.comparingLong(Range::start))
                .toList()) {
            requirePadding(bytes, end, Math.min(range.start(), bytes.size()));
            end = Math.max(end, range.end());
        }
        if (bytes.size() - end >= LONGEST_FINAL_PADDING) {
            throw refusal();
        }
        requirePadding(bytes, end, bytes.size());
    }

    private static void requirePadding(Bytes bytes, long start, long end) throws IOException {
        for (long at = start; at < end; at += BLOCK) {
            ByteBuffer block = bytes.read(at, (int) Math.min(BLOCK, end - at), "padding");
            for (int i = 0; i < block.limit(); i++) {
                if (FILLERS.indexOf(block.get(i)) < 0) {
                    throw refusal();
                }
            }
        }
    }

    private static BadInputException refusal() {
        return new BadInputException("it holds data that no header describes, such as appended data");
    }
}
