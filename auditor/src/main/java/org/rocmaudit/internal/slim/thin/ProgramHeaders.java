package org.rocmaudit.internal.slim.thin;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.elf.Segment;
import org.rocmaudit.internal.support.BadInputException;

/** The program headers of a file out of which pages are cut. The table keeps its place and size, as GNU strip needs. */
final class ProgramHeaders {
    static final int TABLE_AT = 32;

    private static final int ENTRY = 56;
    private static final int PT_NULL = 0;
    private static final int PT_INTERP = 3;
    private static final int PT_NOTE = 4;
    private static final int OFFSET = 8;
    private static final int ADDRESS = 16;
    private static final int PHYSICAL_ADDRESS = 24;
    private static final int FILE_SIZE = 32;
    private static final int MEMORY_SIZE = 40;
    private static final int ALIGNMENT = 48;

    private final long offset;
    private final long buildId;
    private final List<ByteBuffer> all = new ArrayList<>();

    ProgramHeaders(ElfLayout elf, ByteBuffer header) throws IOException {
        offset = header.getLong(TABLE_AT);
        buildId = elf.section(".note.gnu.build-id").map(Section::offset).orElse(-1L);
        for (int i = 0; i < elf.segments().size(); i++) {
            all.add(elf.read(offset + (long) i * ENTRY, ENTRY, "a program header"));
        }
    }

    long offset() {
        return offset;
    }

    /** Offsets and addresses have to stay alike modulo this. */
    long alignment() {
        return Math.max(
                4096,
                all.stream()
                        .mapToLong(segment -> segment.getLong(ALIGNMENT))
                        .max()
                        .orElse(0));
    }

    /**
     * The table once the bytes from {@code newEnd} to {@code oldEnd} are no longer loaded, and all after them lies
     * {@code cut} bytes earlier. {@code next} is where the following section starts.
     */
    ByteBuffer cut(long newEnd, long oldEnd, long next, long cut) throws BadInputException {
        ByteBuffer load = all.stream()
                .filter(segment -> type(segment) == Segment.LOAD && holds(segment, oldEnd - 1))
                .findFirst()
                .orElseThrow(() -> new BadInputException("its bundles are not loaded"));
        if (all.stream()
                        .filter(segment -> holds(segment, newEnd) || holds(segment, oldEnd - 1))
                        .count()
                != 1) {
            throw new BadInputException("its bundles lie in several segments");
        }
        if (offset >= oldEnd && all.stream().anyMatch(segment -> type(segment) == PT_INTERP)) {
            throw new BadInputException("its program headers follow its bundles, and older kernels would lose them");
        }
        long start = load.getLong(OFFSET);
        if (start + load.getLong(MEMORY_SIZE) > oldEnd) {
            ByteBuffer rest = Pieces.buffer(ENTRY).put(0, load, 0, ENTRY);
            List.of(OFFSET, ADDRESS, PHYSICAL_ADDRESS)
                    .forEach(field -> rest.putLong(field, rest.getLong(field) + next - start));
            List.of(FILE_SIZE, MEMORY_SIZE)
                    .forEach(field -> rest.putLong(field, Math.max(0, rest.getLong(field) - (next - start))));
            all.remove(spare());
            all.add(all.indexOf(load) + 1, rest);
        }
        load.putLong(FILE_SIZE, newEnd - start).putLong(MEMORY_SIZE, newEnd - start);
        ByteBuffer table = Pieces.buffer(all.size() * ENTRY);
        for (ByteBuffer segment : all) {
            long at = segment.getLong(OFFSET);
            table.put(segment.putLong(OFFSET, at >= oldEnd ? at - cut : at).slice(0, ENTRY));
        }
        return table;
    }

    /** A file loads without a PT_NOTE, and the notes' sections stay. The build id's is missed least: by core dumps. */
    private ByteBuffer spare() throws BadInputException {
        return all.stream()
                .filter(segment -> type(segment) == PT_NULL || type(segment) == PT_NOTE)
                .min(Comparator.comparing(ProgramHeaders::type).thenComparing(segment -> !holds(segment, buildId)))
                .orElseThrow(() -> new BadInputException("it has no program header to spare; link it with --build-id"));
    }

    private static int type(ByteBuffer segment) {
        return segment.getInt(0);
    }

    private static boolean holds(ByteBuffer segment, long place) {
        return Long.compareUnsigned(place - segment.getLong(OFFSET), segment.getLong(FILE_SIZE)) < 0;
    }
}
