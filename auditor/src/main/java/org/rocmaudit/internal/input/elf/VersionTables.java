package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;

/** Reads the symbol versions that a file needs (DT_VERNEED) and defines (DT_VERDEF), such as GLIBC_2.34. */
final class VersionTables {
    private static final int VER_FLG_BASE = 1;
    private static final int VER_FLG_WEAK = 2;
    private static final int INDEX_MASK = 0x7fff;

    private final ElfLayout elf;
    private final DynamicTags tags;
    private final Map<String, List<String>> needed = new TreeMap<>();
    private final List<String> defined = new ArrayList<>();
    private final List<Symbols.Version> all = new ArrayList<>();
    private int[] positionByIndex = new int[0];
    private boolean hasKnownFormat = true;

    private record ChainRecord(long offset, ByteBuffer fields) {}

    VersionTables(ElfLayout elf, DynamicTags tags) throws IOException {
        this.elf = elf;
        this.tags = tags;
        // Verneed has vn_version at 0, vn_file at 4 and vn_aux at 8. Vernaux has vna_flags at 4, its index at 6 and
        // vna_name at 8.
        for (ChainRecord library : chain(start(DynamicTags.VERNEED), 16)) {
            hasKnownFormat &= Binary.u16(library.fields(), 0) == 1;
            String file = tags.string(Binary.u32(library.fields(), 4));
            List<String> required = needed.computeIfAbsent(file, name -> new ArrayList<>());
            for (ChainRecord version : chain(library.offset() + Binary.u32(library.fields(), 8), 16)) {
                String name = tags.string(Binary.u32(version.fields(), 8));
                add(Binary.u16(version.fields(), 6), new Symbols.Version(name, file));
                if ((Binary.u16(version.fields(), 4) & VER_FLG_WEAK) == 0) {
                    required.add(name);
                }
            }
        }
        // Verdef has vd_flags at 2, vd_ndx at 4 and vd_aux at 12, which leads to the name.
        for (ChainRecord definition : chain(start(DynamicTags.VERDEF), 20)) {
            ByteBuffer first = elf.read(definition.offset() + Binary.u32(definition.fields(), 12), 4, "a version name");
            String name = tags.string(Binary.u32(first, 0));
            defined.add(name);
            if ((Binary.u16(definition.fields(), 2) & VER_FLG_BASE) == 0) {
                add(Binary.u16(definition.fields(), 4), new Symbols.Version(name, null));
            }
        }
    }

    private void add(int index, Symbols.Version version) throws BadInputException {
        if (all.size() == Symbols.MAX_VERSIONS) {
            throw new BadInputException("it has more than " + Symbols.MAX_VERSIONS + " symbol versions");
        }
        all.add(version);
        if ((index & INDEX_MASK) >= positionByIndex.length) {
            positionByIndex = Arrays.copyOf(positionByIndex, 2 * (index & INDEX_MASK) + 2);
        }
        positionByIndex[index & INDEX_MASK] = all.size();
    }

    private long start(long kind) throws BadInputException {
        return tags.has(kind) ? tags.offset(kind, "a version table") : -1;
    }

    /** Version records end with the distance to the next one, or zero. */
    private List<ChainRecord> chain(long first, int recordSize) throws IOException {
        List<ChainRecord> records = new ArrayList<>();
        long offset = first;
        while (offset >= 0) {
            tags.countRecord(0);
            ByteBuffer fields = elf.read(offset, recordSize, "a version record");
            records.add(new ChainRecord(offset, fields));
            long next = Binary.u32(fields, recordSize - 4);
            offset = next == 0 ? -1 : offset + next;
        }
        return records;
    }

    /** For each library, the versions that must be there; weak ones are left out. */
    Map<String, List<String>> needed() {
        return needed;
    }

    List<String> defined() {
        return defined;
    }

    List<Symbols.Version> all() {
        return all;
    }

    /** The position in {@link #all}, counted from 1, of the version that an entry of DT_VERSYM names; 0 for none. */
    int position(int entry) {
        return (entry & INDEX_MASK) < positionByIndex.length ? positionByIndex[entry & INDEX_MASK] : 0;
    }

    boolean hasKnownFormat() {
        return hasKnownFormat;
    }
}
