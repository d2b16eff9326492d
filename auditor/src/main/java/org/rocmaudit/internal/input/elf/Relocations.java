package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.rocmaudit.internal.support.BadInputException;

/** Finds the symbols that a file's relocations name. ld.so looks up no others. */
final class Relocations {
    private static final int BATCH = 4096;

    private final ElfLayout elf;
    private final DynamicTags tags;
    private final long symbolLimit;
    private final BitSet named = new BitSet();
    private final BitSet copied = new BitSet();

    Relocations(ElfLayout elf, DynamicTags tags, long symbolLimit) throws IOException {
        this.elf = elf;
        this.tags = tags;
        this.symbolLimit = symbolLimit;
        read(DynamicTags.RELA, DynamicTags.RELASZ, 3, tags.value(DynamicTags.RELACOUNT));
        read(DynamicTags.REL, DynamicTags.RELSZ, 2, tags.value(DynamicTags.RELCOUNT));
        read(DynamicTags.JMPREL, DynamicTags.PLTRELSZ, tags.value(DynamicTags.PLTREL) == DynamicTags.REL ? 2 : 3, 0);
    }

    /** Skips the first {@code relativeCount} entries: relative relocations, the great majority, name no symbol. */
    private void read(long tableTag, long sizeTag, int wordsPerEntry, long relativeCount) throws IOException {
        if (!tags.has(tableTag) || tags.value(sizeTag) == 0) {
            return;
        }
        String what = "a relocation table";
        int word = elf.wordSize();
        int entrySize = wordsPerEntry * word;
        long start = tags.offset(tableTag, what);
        elf.bytes().require(start, tags.value(sizeTag), what);
        long count = tags.value(sizeTag) / entrySize;
        int copy = copyRelocationType(elf.abi().machine());
        int typeBits = word == Long.BYTES ? 32 : 8;
        for (long first = Math.max(0, relativeCount); first < count; first += BATCH) {
            ByteBuffer batch =
                    elf.read(start + first * entrySize, (int) Math.min(BATCH, count - first) * entrySize, what);
            for (int at = word; at < batch.limit(); at += entrySize) {
                long info = elf.word(batch, at);
                long symbol = info >>> typeBits;
                long type = info - (symbol << typeBits);
                if (symbol >= symbolLimit) {
                    throw new BadInputException("a relocation names symbol " + symbol + ", which is outside the file");
                }
                if (type != 0) {
                    (type == copy ? copied : named).set((int) symbol);
                }
            }
        }
    }

    private static int copyRelocationType(int machine) {
        return switch (machine) {
            case ElfMachine.I386, ElfMachine.X86_64 -> 5;
            case ElfMachine.ARM -> 20;
            case ElfMachine.AARCH64 -> 1024;
            case ElfMachine.PPC, ElfMachine.PPC64 -> 19;
            case ElfMachine.S390 -> 9;
            case ElfMachine.RISCV, ElfMachine.LOONGARCH -> 4;
            default -> -1;
        };
    }

    /**
     * Whether ld.so has to find this symbol in another file. A copied symbol counts although it is defined here: the
     * definition is only the room into which ld.so copies a library's variable.
     */
    boolean needs(int symbol, boolean undefined) {
        return copied.get(symbol) || (undefined && named.get(symbol));
    }

    /** The least number of entries that the symbol table must have. */
    int symbolCount() {
        return Math.max(named.length(), copied.length());
    }
}
