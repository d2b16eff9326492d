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
    private Pointers() {}

    /**
     * Takes the file offsets of pointers, and returns the file offsets of what they point at, once relocated. A pointer
     * that is null, or that ld.so fills in from a symbol, is left out.
     */
    public static List<Long> follow(ElfLayout elf, Set<Long> pointerOffsets, Limits limits) throws IOException {
        if (elf.wordSize() != Long.BYTES || elf.segments().isEmpty()) {
            return List.of();
        }
        Map<Long, Long> addresses = new TreeMap<>();
        for (long offset : pointerOffsets) {
            addresses.put(offset, elf.read(offset, Long.BYTES, "a pointer").getLong());
        }
        Section table = elf.sectionWithContent(".rela.dyn");
        if (table != null) {
            ByteBuffer relocations = elf.read(table, limits);
            for (int at = 0; at + Elf64.RELA <= relocations.limit(); at += Elf64.RELA) {
                boolean namesSymbol = relocations.getLong(at + Elf64.R_INFO) >>> 32 != 0;
                long address = namesSymbol ? 0 : relocations.getLong(at + Elf64.R_ADDEND);
                elf.findOffset(relocations.getLong(at)).ifPresent(offset -> addresses.replace(offset, address));
            }
        }
        return addresses.values().stream()
                .filter(address -> address != 0)
                .flatMap(address -> elf.findOffset(address).stream())
                .toList();
    }
}
