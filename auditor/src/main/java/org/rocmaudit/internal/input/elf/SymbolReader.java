package org.rocmaudit.internal.input.elf;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** Reads the dynamic symbols as ld.so finds them: through the hash table, with no section headers. */
final class SymbolReader {
    private static final String TABLE = "the dynamic symbol table";
    private static final String HASH_TABLE = "the symbol hash table";
    private static final int BATCH = 4096;

    private static final int STB_GLOBAL = 1;
    private static final int STB_WEAK = 2;
    private static final int STB_GNU_UNIQUE = 10;
    private static final int STT_TLS = 6;
    /** A bit for each type that defines a symbol: STT_NOTYPE, OBJECT, FUNC, COMMON, TLS and GNU_IFUNC. */
    private static final int DEFINING_TYPES = 1 | 1 << 1 | 1 << 2 | 1 << 5 | 1 << STT_TLS | 1 << 10;

    private static final int SHN_ABS = 0xfff1;
    private static final int HIDDEN_VERSION = 0x8000;
    private static final int FIRST_VERSION = 2;
    /** Names may share their ends, so together they may be this many times as long as the limit on a table. */
    private static final int MAX_NAME_SHARING = 4;

    private final ElfLayout elf;
    private final DynamicTags tags;
    private final VersionTables versions;
    private final Limits limits;
    private final int entrySize;
    private final ByteArrayOutputStream references = new ByteArrayOutputStream();
    private long[] definitions = new long[0];
    private int definitionCount;
    private long nameBytes;

    /** The indexes of the symbols that are in the hash table. ld.so can find no other definitions. */
    private record HashedRange(long first, long end) {}

    private SymbolReader(ElfLayout elf, DynamicTags tags, VersionTables versions, Limits limits) {
        this.elf = elf;
        this.tags = tags;
        this.versions = versions;
        this.limits = limits;
        this.entrySize = elf.wordSize() == Long.BYTES ? Elf64.SYMBOL : 16;
    }

    /** MIPS binds through its GOT and has relocations of its own layout, so its symbols are left unread. */
    static Symbols read(ElfLayout elf, DynamicTags tags, VersionTables versions, Limits limits) throws IOException {
        return !tags.has(DynamicTags.SYMTAB) || elf.abi().machine() == ElfMachine.MIPS
                ? Symbols.NONE
                : new SymbolReader(elf, tags, versions, limits).read();
    }

    private Symbols read() throws IOException {
        long start = tags.offset(DynamicTags.SYMTAB, TABLE);
        long room = Math.min(elf.bytes().size() - start, limits.of(Limit.TABLE_SIZE)) / entrySize;
        Relocations relocations = new Relocations(elf, tags, Math.min(room, Integer.MAX_VALUE));
        HashedRange hashed = hashedRange();
        long count = Math.max(hashed.end(), relocations.symbolCount());
        limits.table(count, TABLE);
        elf.bytes().require(start, limits.table(count * entrySize, TABLE), TABLE);
        definitions = new long[(int) Math.max(0, hashed.end() - hashed.first())];
        boolean versioned = tags.has(DynamicTags.VERSYM) && !versions.all().isEmpty();
        long versionsAt = versioned ? tags.offset(DynamicTags.VERSYM, "the symbol versions") : 0;
        for (int first = 1; first < count; first += BATCH) {
            int size = (int) Math.min(BATCH, count - first);
            ByteBuffer symbols = elf.read(start + (long) first * entrySize, size * entrySize, TABLE);
            ByteBuffer versionEntries =
                    versioned ? elf.read(versionsAt + 2L * first, 2 * size, "the symbol versions") : null;
            for (int i = 0; i < size; i++) {
                int index = first + i;
                int version = versionEntries == null ? 0 : Binary.u16(versionEntries, 2 * i);
                boolean isHashed = index >= hashed.first() && index < hashed.end();
                addSymbol(symbols, i * entrySize, index, version, relocations, isHashed);
            }
        }
        limits.table(references.size(), "the names of the undefined symbols");
        long[] sorted = Arrays.copyOf(definitions, definitionCount);
        Arrays.sort(sorted);
        return new Symbols(versions.all(), sorted, references.toByteArray());
    }

    /** Adds the symbol to the definitions, the references, both or neither, packed as {@link Symbols} describes. */
    private void addSymbol(ByteBuffer table, int at, int index, int version, Relocations relocations, boolean isHashed)
            throws IOException {
        boolean wide = entrySize == Elf64.SYMBOL;
        int infoAt = at + (wide ? 4 : 12);
        int binding = Binary.u8(table, infoAt) >> 4;
        int type = table.get(infoAt) & 0xf;
        int visibility = table.get(infoAt + 1) & 3;
        int section = Binary.u16(table, infoAt + 2);
        boolean internalOrHidden = visibility == 1 || visibility == 2;
        if (internalOrHidden || (binding != STB_GLOBAL && binding != STB_WEAK && binding != STB_GNU_UNIQUE)) {
            return;
        }
        boolean needed = binding != STB_WEAK && relocations.needs(index, section == 0);
        boolean hasValue = elf.word(table, at + (wide ? 8 : 4)) != 0 || section == SHN_ABS || type == STT_TLS;
        boolean defines = isHashed && section != 0 && hasValue && (DEFINING_TYPES >> type & 1) != 0;
        if (!needed && !defines) {
            return;
        }
        long name = Binary.u32(table, at);
        int end = tags.endOfString(name);
        nameBytes += end - name;
        if (nameBytes / MAX_NAME_SHARING > limits.of(Limit.TABLE_SIZE)) {
            throw limits.exceeded(Limit.TABLE_SIZE, "the symbol names have " + nameBytes + " bytes");
        }
        int position = versions.position(version);
        if (defines) {
            definitions[definitionCount++] = Symbols.definition(
                    Symbols.hash(tags.strings(), (int) name, end),
                    position,
                    (version & HIDDEN_VERSION) != 0,
                    (version & ~HIDDEN_VERSION) <= FIRST_VERSION);
        }
        if (needed) {
            references.write(position >> 8);
            references.write(position);
            references.write(tags.strings(), (int) name, end + 1 - (int) name);
        }
    }

    private HashedRange hashedRange() throws IOException {
        if (tags.has(DynamicTags.GNU_HASH)) {
            return gnuHashedRange(tags.offset(DynamicTags.GNU_HASH, HASH_TABLE));
        }
        if (!tags.has(DynamicTags.HASH)) {
            return new HashedRange(0, 0);
        }
        int machine = elf.abi().machine();
        // The second word of DT_HASH is the number of symbols. Only s390x and Alpha have 64-bit words there.
        boolean wide = elf.wordSize() == Long.BYTES && (machine == ElfMachine.S390 || machine == ElfMachine.ALPHA);
        ByteBuffer header = elf.read(tags.offset(DynamicTags.HASH, HASH_TABLE), wide ? 16 : 8, HASH_TABLE);
        return new HashedRange(0, wide ? limits.table(header.getLong(8), TABLE) : Binary.u32(header, 4));
    }

    /** DT_GNU_HASH states no number of symbols. They end with the last chain, whose final entry has its low bit set. */
    private HashedRange gnuHashedRange(long start) throws IOException {
        ByteBuffer header = elf.read(start, 12, HASH_TABLE);
        long first = Binary.u32(header, 4);
        long bucketsAt = start + 16 + Binary.u32(header, 8) * elf.wordSize();
        ByteBuffer buckets = elf.read(bucketsAt, limits.table(4 * Binary.u32(header, 0), HASH_TABLE), HASH_TABLE);
        long last = 0;
        for (int at = 0; at < buckets.limit(); at += 4) {
            last = Math.max(last, Binary.u32(buckets, at));
        }
        if (last == 0 || last < first) {
            return new HashedRange(0, 0);
        }
        long chainsAt = bucketsAt + buckets.limit();
        while ((elf.read(chainsAt + 4 * (last - first), 4, HASH_TABLE).getInt() & 1) == 0) {
            tags.countRecord(0);
            last++;
        }
        return new HashedRange(first, last + 1);
    }
}
