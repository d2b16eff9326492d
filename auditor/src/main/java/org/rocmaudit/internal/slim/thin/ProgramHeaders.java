package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.elf.Segment;
import org.rocmaudit.internal.support.BadInputException;

/** Rewrites the program headers of a file from which pages are cut. GNU strip needs the table's place and size kept. */
final class ProgramHeaders {
    private final long offset;
    private final long buildIdOffset;
    private final List<ByteBuffer> all = new ArrayList<>();

    ProgramHeaders(ElfLayout elf, ByteBuffer header) throws IOException {
        offset = header.getLong(Elf64.E_PHOFF);
        buildIdOffset = elf.section(".note.gnu.build-id").map(Section::offset).orElse(-1L);
        for (int i = 0; i < elf.segments().size(); i++) {
            all.add(elf.read(offset + (long) i * Elf64.PROGRAM_HEADER, Elf64.PROGRAM_HEADER, "a program header"));
        }
    }

    long offset() {
        return offset;
    }

    /** Each segment's offset must stay equal to its address modulo this, so only a multiple of it can be cut. */
    long alignment() {
        return Math.max(
                4096,
                all.stream()
                        .mapToLong(segment -> segment.getLong(Elf64.P_ALIGN))
                        .max()
                        .orElse(0));
    }

    /**
     * The new table, in which the bytes from {@code newEnd} to {@code oldEnd} are not loaded, and everything after them
     * lies {@code bytesCut} earlier in the file. If their segment goes on past them, it is split in two, and the second
     * half starts at the offset {@code nextSection}.
     */
    ByteBuffer cut(long newEnd, long oldEnd, long nextSection, long bytesCut) throws BadInputException {
        ByteBuffer load = all.stream()
                .filter(segment -> type(segment) == Segment.LOAD && holds(segment, oldEnd - 1))
                .findFirst()
                .orElseThrow(() -> new BadInputException("its bundles are not loaded"));
        long segmentsCut = all.stream()
                .filter(segment -> holds(segment, newEnd) || holds(segment, oldEnd - 1))
                .count();
        if (segmentsCut != 1) {
            throw new BadInputException("its bundles lie in several segments");
        }
        if (offset >= oldEnd && all.stream().anyMatch(segment -> type(segment) == Segment.INTERPRETER)) {
            throw new BadInputException("its program headers follow its bundles, and older kernels would lose them");
        }
        long start = load.getLong(Elf64.P_OFFSET);
        if (start + load.getLong(Elf64.P_MEMSZ) > oldEnd) {
            ByteBuffer rest = Pieces.buffer(Elf64.PROGRAM_HEADER).put(0, load, 0, Elf64.PROGRAM_HEADER);
            for (int field : List.of(Elf64.P_OFFSET, Elf64.P_VADDR, Elf64.P_PADDR)) {
                rest.putLong(field, rest.getLong(field) + nextSection - start);
            }
            for (int field : List.of(Elf64.P_FILESZ, Elf64.P_MEMSZ)) {
                rest.putLong(field, Math.max(0, rest.getLong(field) - (nextSection - start)));
            }
            all.remove(spare());
            all.add(all.indexOf(load) + 1, rest);
        }
        load.putLong(Elf64.P_FILESZ, newEnd - start).putLong(Elf64.P_MEMSZ, newEnd - start);
        ByteBuffer table = Pieces.buffer(all.size() * Elf64.PROGRAM_HEADER);
        for (ByteBuffer segment : all) {
            long at = segment.getLong(Elf64.P_OFFSET);
            table.put(segment.putLong(Elf64.P_OFFSET, at >= oldEnd ? at - bytesCut : at)
                    .slice(0, Elf64.PROGRAM_HEADER));
        }
        return table;
    }

    /**
     * A header that can make way for the second half: an unused one, or else a PT_NOTE, without which the file still
     * loads and keeps its note sections. The build id's is preferred, as only core dumps miss it.
     */
    private ByteBuffer spare() throws BadInputException {
        return all.stream()
                .filter(segment -> type(segment) == Segment.NULL || type(segment) == Segment.NOTE)
                .min(Comparator.comparing(ProgramHeaders::type)
                        .thenComparing(segment -> !holds(segment, buildIdOffset)))
                .orElseThrow(() -> new BadInputException("it has no program header to spare; link it with --build-id"));
    }

    private static int type(ByteBuffer segment) {
        return segment.getInt(0);
    }

    private static boolean holds(ByteBuffer segment, long fileOffset) {
        return Long.compareUnsigned(fileOffset - segment.getLong(Elf64.P_OFFSET), segment.getLong(Elf64.P_FILESZ)) < 0;
    }
}
