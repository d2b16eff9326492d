package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;

/** The kernels in a code object's .dynsym. Each is a function NAME with a descriptor NAME.kd. */
final class KernelTable {
    private static final int STT_OBJECT = 1;
    private static final int STT_FUNC = 2;
    private static final String DESCRIPTOR = ".kd";

    /** Names may share their ends. Without a cap, overlapping names would take quadratic time to hash. */
    private static final int MAX_NAME_SHARING = 16;

    private final ByteBuffer symbols;
    private final ByteBuffer strings;
    private final String stringsAsText;
    private final List<Name> kernels;
    private final NameHashes hashes;
    private long nameBytesLeft;

    private record Name(int start, int end, long hash) {}

    /** Where a function's code is. */
    record Function(long address, long size) {}

    /** Reuses the hashes of the previous entry if it has the same strings, as a bundle's entries nearly always do. */
    KernelTable(ByteBuffer symbols, ByteBuffer strings, @Nullable KernelTable previous) throws BadInputException {
        this.symbols = symbols;
        this.strings = strings;
        stringsAsText = new String(strings.array(), strings.arrayOffset(), strings.limit(), ISO_8859_1);
        nameBytesLeft = (long) MAX_NAME_SHARING * strings.limit();
        if (previous != null
                && previous.stringsAsText.equals(stringsAsText)
                && previous.objectCount() == objectCount()) {
            kernels = previous.kernels;
            hashes = previous.hashes;
            return;
        }
        kernels = new ArrayList<>();
        LongStream.Builder all = LongStream.builder();
        int base = strings.arrayOffset();
        for (int at = 0; at + Elf64.SYMBOL <= symbols.limit(); at += Elf64.SYMBOL) {
            if (defines(at, STT_OBJECT)) {
                int end = endOfName(at) - DESCRIPTOR.length();
                int start = symbols.getInt(at);
                if (end > start && stringsAsText.startsWith(DESCRIPTOR, end)) {
                    long hash = NameHashes.hash(strings.array(), base + start, base + end);
                    kernels.add(new Name(start, end, hash));
                    all.add(hash);
                }
            }
        }
        hashes = NameHashes.of(all.build());
    }

    private int objectCount() {
        int count = 0;
        for (int at = 0; at + Elf64.SYMBOL <= symbols.limit(); at += Elf64.SYMBOL) {
            count += defines(at, STT_OBJECT) ? 1 : 0;
        }
        return count;
    }

    private boolean defines(int symbol, int type) {
        return (symbols.get(symbol + Elf64.ST_INFO) & 0xf) == type && symbols.getShort(symbol + Elf64.ST_SHNDX) != 0;
    }

    private int endOfName(int symbol) throws BadInputException {
        int start = symbols.getInt(symbol);
        int end = start < 0 ? -1 : stringsAsText.indexOf(0, start);
        if (end < 0) {
            throw new BadInputException("a symbol's name lies outside the code object's string table");
        }
        nameBytesLeft -= end - start;
        if (nameBytesLeft < 0) {
            throw new BadInputException("the names of the code object's symbols overlap");
        }
        return end;
    }

    NameHashes hashes() {
        return hashes;
    }

    List<String> names(LongPredicate wanted) {
        return kernels.stream()
                .filter(name -> wanted.test(name.hash))
                .map(name -> Binary.text(strings, name.start, name.end - name.start))
                .toList();
    }

    Map<String, Function> functions() throws BadInputException {
        Map<String, Function> functions = new HashMap<>();
        for (int at = 0; at + Elf64.SYMBOL <= symbols.limit(); at += Elf64.SYMBOL) {
            if (defines(at, STT_FUNC)) {
                int start = symbols.getInt(at);
                functions.put(
                        Binary.text(strings, start, endOfName(at) - start),
                        new Function(symbols.getLong(at + Elf64.ST_VALUE), symbols.getLong(at + Elf64.ST_SIZE)));
            }
        }
        return functions;
    }
}
