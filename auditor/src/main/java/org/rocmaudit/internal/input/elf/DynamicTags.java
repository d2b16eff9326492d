package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** The entries of a dynamic segment, and the strings that they name. The constants are ELF's DT_ values. */
final class DynamicTags {
    static final long NEEDED = 1;
    static final long PLTRELSZ = 2;
    static final long HASH = 4;
    static final long STRTAB = 5;
    static final long SYMTAB = 6;
    static final long RELA = 7;
    static final long RELASZ = 8;
    static final long RELAENT = 9;
    static final long STRSZ = 10;
    static final long INIT = 12;
    static final long FINI = 13;
    static final long SONAME = 14;
    static final long RPATH = 15;
    static final long REL = 17;
    static final long RELSZ = 18;
    static final long PLTREL = 20;
    static final long DEBUG = 21;
    static final long JMPREL = 23;
    static final long INIT_ARRAY = 25;
    static final long FINI_ARRAY = 26;
    static final long INIT_ARRAYSZ = 27;
    static final long FINI_ARRAYSZ = 28;
    static final long RUNPATH = 29;
    static final long RELR = 36;
    static final long GNU_HASH = 0x6ffffef5;
    static final long VERSYM = 0x6ffffff0;
    static final long RELACOUNT = 0x6ffffff9;
    static final long RELCOUNT = 0x6ffffffa;
    static final long FLAGS_1 = 0x6ffffffb;
    static final long VERDEF = 0x6ffffffc;
    static final long VERNEED = 0x6ffffffe;
    static final long AUXILIARY = 0x7ffffffd;
    static final long FILTER = 0x7fffffff;

    /** A name or record counts this many bytes, plus its length, against the limit on a table's size. */
    private static final int RECORD_COST = 256;

    private final ElfLayout elf;
    private final Limits limits;
    private final List<Tag> tags = new ArrayList<>();
    private final Map<Long, Long> lastValues = new HashMap<>();
    private byte @Nullable [] strings;
    private long countedBytes;

    record Tag(long kind, long value) {}

    DynamicTags(ElfLayout elf, ByteBuffer table, Limits limits) throws BadInputException {
        this.elf = elf;
        this.limits = limits;
        int word = elf.wordSize();
        for (int at = 0; at + 2 * word <= table.limit() && elf.word(table, at) != 0; at += 2 * word) {
            countRecord(0);
            Tag tag = new Tag(elf.word(table, at), elf.word(table, at + word));
            tags.add(tag);
            lastValues.put(tag.kind(), tag.value());
        }
    }

    List<Tag> all() {
        return tags;
    }

    boolean has(long kind) {
        return lastValues.containsKey(kind);
    }

    /** The tag's value, or zero if it is absent. If a tag is repeated, ld.so keeps the last. */
    long value(long kind) {
        return lastValues.getOrDefault(kind, 0L);
    }

    /** The file offset of the table that a tag points at. */
    long offset(long kind, String what) throws BadInputException {
        return elf.offsetOf(value(kind), what);
    }

    @Nullable
    String stringOf(long kind) throws IOException {
        return has(kind) ? string(value(kind)) : null;
    }

    String string(long index) throws IOException {
        int length = endOfString(index) - (int) index;
        countRecord(length);
        return Binary.cString(
                ByteBuffer.wrap(strings(), (int) index, length + 1).slice(), 0, limits, "a dynamic string");
    }

    /** The position of the zero that ends a string. */
    int endOfString(long index) throws IOException {
        byte[] table = strings();
        if (index < 0 || index >= table.length) {
            throw new BadInputException("a dynamic table names a string outside the string table");
        }
        int end = Binary.indexOfZero(table, (int) index, table.length);
        if (end < 0) {
            throw new BadInputException("a dynamic string has no end");
        }
        return end;
    }

    byte[] strings() throws IOException {
        if (strings == null) {
            String what = "the dynamic string table";
            long start = has(STRTAB) ? offset(STRTAB, what) : elf.bytes().size();
            // ld.so does not look at the size, so one that is absent or too large is no fault.
            long room = elf.bytes().size() - start;
            long size = value(STRSZ) > 0 && value(STRSZ) <= room
                    ? value(STRSZ)
                    : Math.min(room, limits.of(Limit.TABLE_SIZE));
            strings = elf.read(start, limits.table(size, what), what).array();
        }
        return strings;
    }

    /** Bounds the work on a damaged file, whose chains of records could otherwise run on and on. */
    void countRecord(int length) throws BadInputException {
        countedBytes += RECORD_COST + length;
        limits.table(countedBytes, "the dynamic tables");
    }
}
