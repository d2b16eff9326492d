package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.rocmaudit.internal.support.Limits;

/** Reads the pointers in the data of a linked 64-bit file. */
public final class Pointers {
    private static final int RELOCATION = 24;

    private Pointers() {}

    /** The file offsets that the pointers at these file offsets lead to. One that names a symbol is left out. */
    public static List<Long> follow(ElfLayout elf, Set<Long> places, Limits limits) throws IOException {
        if (elf.wordSize() != Long.BYTES || elf.segments().isEmpty()) {
            return List.of();
        }
        Map<Long, Long> addresses = new TreeMap<>();
        for (long place : places) {
            addresses.put(place, elf.read(place, Long.BYTES, "a pointer").getLong());
        }
        Section table = elf.section(".rela.dyn").filter(Section::hasContent).orElse(null);
        if (table != null) {
            ByteBuffer relocations = elf.read(table.offset(), limits.table(table.size(), table.name()), table.name());
            for (int at = 0; at + RELOCATION <= relocations.limit(); at += RELOCATION) {
                boolean relative = relocations.getLong(at + 8) >>> 32 == 0;
                long address = relative ? relocations.getLong(at + 16) : 0;
                elf.findOffset(relocations.getLong(at)).ifPresent(place -> addresses.replace(place, address));
            }
        }
        return addresses.values().stream()
                .filter(address -> address != 0)
                .flatMap(address -> elf.findOffset(address).stream())
                .toList();
    }
}
