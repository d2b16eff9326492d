package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import org.rocmaudit.internal.support.BadInputException;

/** Finds the symbols that a file's relocations name. ld.so looks up no others. */
final class Relocations {
    private static final int BATCH = 4096;
    /** The type of a copy relocation, for each machine. */
    private static final Map<Integer, Integer> COPY =
            Map.of(3, 5, 62, 5, 40, 20, 183, 1024, 20, 19, 21, 19, 22, 9, 243, 4, 258, 4);

    private final ElfLayout elf;
    private final DynamicTags tags;
    private final long mostSymbols;
    private final BitSet named = new BitSet();
    private final BitSet copied = new BitSet();

    Relocations(ElfLayout elf, DynamicTags tags, long mostSymbols) throws IOException {
        this.elf = elf;
        this.tags = tags;
        this.mostSymbols = mostSymbols;
        read(DynamicTags.RELA, DynamicTags.RELASZ, 3, tags.value(DynamicTags.RELACOUNT));
        read(DynamicTags.REL, DynamicTags.RELSZ, 2, tags.value(DynamicTags.RELCOUNT));
        read(DynamicTags.JMPREL, DynamicTags.PLTRELSZ, tags.value(DynamicTags.PLTREL) == DynamicTags.REL ? 2 : 3, 0);
    }

    /** The relative relocations, which are most of them, come first and name no symbol. */
    private void read(long table, long size, int words, long relative) throws IOException {
        if (!tags.has(table) || tags.value(size) == 0) {
            return;
        }
        String what = "a relocation table";
        int word = elf.wordSize();
        int entrySize = words * word;
        long start = tags.offset(table, what);
        elf.bytes().require(start, tags.value(size), what);
        long count = tags.value(size) / entrySize;
        int copy = COPY.getOrDefault(elf.abi().machine(), -1);
        int typeBits = word == Long.BYTES ? 32 : 8;
        for (long first = Math.max(0, relative); first < count; first += BATCH) {
            ByteBuffer batch =
                    elf.read(start + first * entrySize, (int) Math.min(BATCH, count - first) * entrySize, what);
            for (int at = word; at < batch.limit(); at += entrySize) {
                long info = elf.word(batch, at);
                long symbol = info >>> typeBits;
                long type = info - (symbol << typeBits);
                if (symbol >= mostSymbols) {
                    throw new BadInputException("a relocation names symbol " + symbol + ", which is outside the file");
                }
                if (type != 0) {
                    (type == copy ? copied : named).set((int) symbol);
                }
            }
        }
    }

    /** Whether ld.so has to find this symbol in another file. A program has its own room for one that it copies. */
    boolean needs(int symbol, boolean undefined) {
        return copied.get(symbol) || (undefined && named.get(symbol));
    }

    int symbolsNamed() {
        return Math.max(named.length(), copied.length());
    }
}
