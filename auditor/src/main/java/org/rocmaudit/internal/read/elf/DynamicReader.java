package org.rocmaudit.internal.read.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Linkage;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Limits;

/** Reads what ld.so reads: the program headers and the dynamic segment, never the sections. */
public final class DynamicReader {
    private static final long NEEDED = 1;
    private static final long STRTAB = 5;
    private static final long STRSZ = 10;
    private static final long SONAME = 14;
    private static final long RPATH = 15;
    private static final long DEBUG = 21;
    private static final long RUNPATH = 29;
    private static final long FLAGS_1 = 0x6ffffffb;
    private static final long VERDEF = 0x6ffffffc;
    private static final long VERNEED = 0x6ffffffe;
    private static final long AUXILIARY = 0x7ffffffd;
    private static final long FILTER = 0x7fffffff;

    private static final long DF_1_NODEFLIB = 0x800;
    private static final long DF_1_PIE = 0x8000000;
    private static final int VER_FLG_WEAK = 2;
    private static final int ET_REL = 1;
    private static final int ET_EXEC = 2;
    private static final int ET_DYN = 3;
    /** What reading one name or record counts against the table size, besides its length. */
    private static final int RECORD_COST = 256;

    private final ElfLayout elf;
    private final Limits limits;
    private final List<Tag> tags = new ArrayList<>();
    private long spent;

    private record Tag(long kind, long value) {}

    private DynamicReader(ElfLayout elf, Limits limits) {
        this.elf = elf;
        this.limits = limits;
    }

    public static ElfFacts read(ElfLayout elf, List<String> mentions, Limits limits) throws IOException {
        if (elf.isDebugFile() || (elf.type() != ET_EXEC && elf.type() != ET_DYN)) {
            ElfKind other = elf.type() == ET_REL ? ElfKind.OBJECT : ElfKind.OTHER;
            return new ElfFacts(
                    elf.isDebugFile() ? ElfKind.DEBUG : other, elf.abi(), elf.osAbi(), null, null, mentions);
        }
        for (Segment segment : elf.segments()) {
            if (segment.type() == Segment.LOAD && segment.fileSize() != 0) {
                elf.bytes().require(segment.offset(), segment.fileSize(), "a loadable segment");
            }
        }
        return new DynamicReader(elf, limits).readLoadable(mentions);
    }

    private ElfFacts readLoadable(List<String> mentions) throws IOException {
        Segment interpreterPath = elf.segment(Segment.INTERPRETER).orElse(null);
        String interpreter = interpreterPath == null
                ? null
                : Binary.cString(content(interpreterPath, "PT_INTERP"), 0, limits, "the interpreter");
        Segment dynamic = elf.segment(Segment.DYNAMIC).orElse(null);
        Linkage linkage = dynamic == null ? null : linkage(content(dynamic, "PT_DYNAMIC"));
        // Linkers older than DF_1_PIE mark a program only by these three signs.
        boolean program = elf.type() == ET_EXEC
                || (value(FLAGS_1).orElse(0) & DF_1_PIE) != 0
                || (interpreter != null
                        && value(DEBUG).isPresent()
                        && value(SONAME).isEmpty());
        return new ElfFacts(
                program ? ElfKind.PROGRAM : ElfKind.LIBRARY, elf.abi(), elf.osAbi(), interpreter, linkage, mentions);
    }

    private ByteBuffer content(Segment segment, String what) throws IOException {
        return elf.read(segment.offset(), limits.table(segment.fileSize(), what), what);
    }

    private Linkage linkage(ByteBuffer table) throws IOException {
        int word = elf.wordSize();
        for (int at = 0; at + 2 * word <= table.limit() && elf.word(table, at) != 0; at += 2 * word) {
            spend(0);
            tags.add(new Tag(elf.word(table, at), elf.word(table, at + word)));
        }
        List<String> needed = new ArrayList<>();
        List<String> optional = new ArrayList<>();
        Strings strings = new Strings(value(STRTAB), value(STRSZ).orElse(Long.MAX_VALUE));
        for (Tag tag : tags) {
            if (tag.kind() == NEEDED || tag.kind() == FILTER) {
                needed.add(strings.at(tag.value()));
            } else if (tag.kind() == AUXILIARY) {
                optional.add(strings.at(tag.value()));
            }
        }
        return new Linkage(
                strings.of(SONAME),
                needed,
                optional,
                strings.of(RPATH),
                strings.of(RUNPATH),
                (value(FLAGS_1).orElse(0) & DF_1_NODEFLIB) != 0,
                versionsNeeded(strings),
                versionsDefined(strings));
    }

    /** Of a repeated tag, ld.so keeps the last. */
    private OptionalLong value(long kind) {
        for (int i = tags.size() - 1; i >= 0; i--) {
            if (tags.get(i).kind() == kind) {
                return OptionalLong.of(tags.get(i).value());
            }
        }
        return OptionalLong.empty();
    }

    private Map<String, List<String>> versionsNeeded(Strings strings) throws IOException {
        Map<String, List<String>> needs = new TreeMap<>();
        for (Link library : chain(start(VERNEED), 16)) {
            List<String> versions =
                    needs.computeIfAbsent(strings.at(Binary.u32(library.fields(), 4)), name -> new ArrayList<>());
            for (Link version : chain(library.offset() + Binary.u32(library.fields(), 8), 16)) {
                if ((Binary.u16(version.fields(), 4) & VER_FLG_WEAK) == 0) {
                    versions.add(strings.at(Binary.u32(version.fields(), 8)));
                }
            }
        }
        return needs;
    }

    private List<String> versionsDefined(Strings strings) throws IOException {
        List<String> versions = new ArrayList<>();
        for (Link definition : chain(start(VERDEF), 20)) {
            ByteBuffer name = elf.read(definition.offset() + Binary.u32(definition.fields(), 12), 4, "a version name");
            versions.add(strings.at(Binary.u32(name, 0)));
        }
        return versions;
    }

    private long start(long kind) throws BadInputException {
        OptionalLong address = value(kind);
        return address.isEmpty() ? -1 : elf.offsetOf(address.getAsLong(), "a version table");
    }

    private record Link(long offset, ByteBuffer fields) {}

    /** Version records end with the distance to the next one, or zero. */
    private List<Link> chain(long first, int recordSize) throws IOException {
        List<Link> links = new ArrayList<>();
        long offset = first;
        while (offset >= 0) {
            spend(0);
            ByteBuffer fields = elf.read(offset, recordSize, "a version record");
            links.add(new Link(offset, fields));
            long next = Binary.u32(fields, recordSize - 4);
            offset = next == 0 ? -1 : offset + next;
        }
        return links;
    }

    private void spend(int length) throws BadInputException {
        spent += RECORD_COST + length;
        limits.table(spent, "the dynamic tables");
    }

    /** The dynamic string table, of which only a few short names are ever needed. */
    private final class Strings {
        private final OptionalLong address;
        private final long size;

        Strings(OptionalLong address, long size) {
            this.address = address;
            this.size = size;
        }

        @Nullable
        String of(long kind) throws IOException {
            OptionalLong index = value(kind);
            return index.isEmpty() ? null : at(index.getAsLong());
        }

        String at(long index) throws IOException {
            if (address.isEmpty() || Long.compareUnsigned(index, size) >= 0) {
                throw new BadInputException("a dynamic tag names a string outside the string table");
            }
            long offset = elf.offsetOf(address.getAsLong() + index, "a dynamic string");
            long available = Math.min(size - index, elf.bytes().size() - offset);
            for (long length = 64; ; length *= 4) {
                ByteBuffer text = elf.read(
                        offset, limits.table(Math.min(length, available), "a dynamic string"), "a dynamic string");
                boolean terminated = IntStream.range(0, text.limit()).anyMatch(i -> text.get(i) == 0);
                if (terminated || length >= available) {
                    spend(text.limit());
                    return Binary.cString(text, 0, limits, "a dynamic string");
                }
            }
        }
    }
}
