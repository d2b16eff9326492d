package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.elf.Segment;
import org.rocmaudit.internal.support.BadInputException;

/** Rewrites the program headers of a file from which pages are cut. GNU strip needs the table kept in its place. */
final class ProgramHeaders {
    private static final int PT_PHDR = 6;
    private static final int PT_GNU_PROPERTY = 0x6474e553;
    private static final Set<Integer> MOVABLE = Set.of(Segment.INTERPRETER, Segment.NOTE, PT_GNU_PROPERTY);

    private final ElfLayout elf;
    private final long offset;
    private final long oldEnd;
    private final List<ByteBuffer> all = new ArrayList<>();
    /** The segment that loads the bundles. */
    private final ByteBuffer load;

    /** {@code oldEnd} is the file offset at which the bundles end. */
    ProgramHeaders(ElfLayout elf, ByteBuffer header, long oldEnd) throws IOException {
        this.elf = elf;
        this.oldEnd = oldEnd;
        offset = header.getLong(Elf64.E_PHOFF);
        for (int i = 0; i < elf.segments().size(); i++) {
            all.add(elf.read(offset + (long) i * Elf64.PROGRAM_HEADER, Elf64.PROGRAM_HEADER, "a program header"));
        }
        load = loading(oldEnd - 1).orElseThrow(() -> new BadInputException("its bundles are not loaded"));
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
    ByteBuffer cut(long newEnd, long nextSection, long bytesCut) throws BadInputException {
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
        if (mustSplit()) {
            ByteBuffer rest = Pieces.buffer(Elf64.PROGRAM_HEADER).put(0, load, 0, Elf64.PROGRAM_HEADER);
            for (int field : List.of(Elf64.P_OFFSET, Elf64.P_VADDR, Elf64.P_PADDR)) {
                rest.putLong(field, rest.getLong(field) + nextSection - start);
            }
            for (int field : List.of(Elf64.P_FILESZ, Elf64.P_MEMSZ)) {
                rest.putLong(field, Math.max(0, rest.getLong(field) - (nextSection - start)));
            }
            spare().ifPresent(all::remove);
            all.add(all.indexOf(load) + 1, rest);
        }
        load.putLong(Elf64.P_FILESZ, newEnd - start).putLong(Elf64.P_MEMSZ, newEnd - start);
        ByteBuffer table = Pieces.buffer(all.size() * Elf64.PROGRAM_HEADER);
        for (ByteBuffer segment : all) {
            if (type(segment) == PT_PHDR) {
                segment.putLong(Elf64.P_FILESZ, table.capacity()).putLong(Elf64.P_MEMSZ, table.capacity());
            }
            long at = segment.getLong(Elf64.P_OFFSET);
            table.put(segment.putLong(Elf64.P_OFFSET, at >= oldEnd ? at - bytesCut : at)
                    .slice(0, Elf64.PROGRAM_HEADER));
        }
        return table;
    }

    private boolean mustSplit() {
        return load.getLong(Elf64.P_OFFSET) + load.getLong(Elf64.P_MEMSZ) > oldEnd;
    }

    boolean mustGrow() {
        return mustSplit() && spare().isEmpty();
    }

    /**
     * A header that can make way for the second half: an unused one, or else a PT_NOTE that holds the build id alone,
     * which only core dumps miss.
     */
    private Optional<ByteBuffer> spare() {
        Optional<Range> buildId =
                elf.section(".note.gnu.build-id").map(note -> Range.sized(note.offset(), note.size()));
        return all.stream()
                .filter(segment -> type(segment) == Segment.NULL
                        || (type(segment) == Segment.NOTE && buildId.equals(Optional.of(offsets(segment)))))
                .min(Comparator.comparing(ProgramHeaders::type));
    }

    /** The file offsets of what must move for the table to grow by one header. Segments move as a whole. */
    Range inTheWay() throws BadInputException {
        Range block = Range.sized(offset + (long) all.size() * Elf64.PROGRAM_HEADER, Elf64.PROGRAM_HEADER);
        List<Range> movable = all.stream()
                .filter(segment -> MOVABLE.contains(type(segment)))
                .map(ProgramHeaders::offsets)
                .sorted(Comparator.comparingLong(Range::start))
                .toList();
        for (Range segment : movable) {
            if (block.overlaps(segment)) {
                block = new Range(block.start(), Math.max(block.end(), segment.end()));
            }
        }
        boolean isFree = loading(offset).isPresent() && loading(offset).equals(loading(block.end() - 1));
        for (Section section : elf.sections()) {
            if (section.hasContent() && block.overlaps(Range.sized(section.offset(), section.size()))) {
                isFree &= movable.stream().anyMatch(segment -> segment.holds(section.offset()));
            }
        }
        if (!isFree || block.end() > oldEnd) {
            throw new BadInputException(
                    "it has no program header to spare, and no room for another; link it with --build-id");
        }
        return block;
    }

    /** The address of a file offset that is loaded. */
    long addressOf(long fileOffset) {
        ByteBuffer segment = loading(fileOffset).orElseThrow();
        return segment.getLong(Elf64.P_VADDR) + fileOffset - segment.getLong(Elf64.P_OFFSET);
    }

    void move(Range block, long inFile, long inMemory) {
        for (ByteBuffer segment : all) {
            if (MOVABLE.contains(type(segment)) && block.overlaps(offsets(segment))) {
                segment.putLong(Elf64.P_OFFSET, segment.getLong(Elf64.P_OFFSET) + inFile)
                        .putLong(Elf64.P_VADDR, segment.getLong(Elf64.P_VADDR) + inMemory)
                        .putLong(Elf64.P_PADDR, segment.getLong(Elf64.P_PADDR) + inMemory);
            }
        }
    }

    private Optional<ByteBuffer> loading(long fileOffset) {
        return all.stream()
                .filter(segment -> type(segment) == Segment.LOAD && holds(segment, fileOffset))
                .findFirst();
    }

    private static Range offsets(ByteBuffer segment) {
        return Range.sized(segment.getLong(Elf64.P_OFFSET), segment.getLong(Elf64.P_FILESZ));
    }

    private static int type(ByteBuffer segment) {
        return segment.getInt(0);
    }

    private static boolean holds(ByteBuffer segment, long fileOffset) {
        return offsets(segment).holds(fileOffset);
    }
}
