package org.rocmaudit.internal.read.gpu;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.rocmaudit.internal.facts.NameHashes;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;

/** The kernels in a code object's .dynsym. Each is a function NAME with a descriptor NAME.kd. */
final class KernelTable {
    private static final int SYMBOL = 24;
    private static final int STT_OBJECT = 1;
    private static final int STT_FUNC = 2;
    private static final String DESCRIPTOR = ".kd";

    /** Names may share their tails, but all names in one long string would take the square of its length. */
    private static final int MOST_SHARING = 16;

    private final ByteBuffer symbols;
    private final ByteBuffer strings;
    private final List<Name> kernels = new ArrayList<>();
    private final NameHashes hashes;
    private long allowance;

    private record Name(int start, int end, long hash) {}

    /** Where a function's code is. */
    record Function(long address, long size) {}

    KernelTable(ByteBuffer symbols, ByteBuffer strings) throws BadInputException {
        this.symbols = symbols;
        this.strings = strings;
        allowance = (long) MOST_SHARING * strings.limit();
        LongStream.Builder all = LongStream.builder();
        int base = strings.arrayOffset();
        for (int at = 0; at + SYMBOL <= symbols.limit(); at += SYMBOL) {
            if (defines(at, STT_OBJECT)) {
                int end = endOfName(at) - DESCRIPTOR.length();
                int start = symbols.getInt(at);
                if (end > start && Binary.has(strings, end, DESCRIPTOR)) {
                    long hash = NameHashes.hash(strings.array(), base + start, base + end);
                    kernels.add(new Name(start, end, hash));
                    all.add(hash);
                }
            }
        }
        hashes = NameHashes.of(all.build());
    }

    private boolean defines(int symbol, int type) {
        return (symbols.get(symbol + 4) & 0xf) == type && symbols.getShort(symbol + 6) != 0;
    }

    private int endOfName(int symbol) throws BadInputException {
        byte[] array = strings.array();
        int base = strings.arrayOffset();
        int limit = base + strings.limit();
        for (int at = (int) Math.min(limit, base + Binary.u32(symbols, symbol)); at < limit; at++) {
            if (array[at] == 0) {
                allowance -= at - base - symbols.getInt(symbol);
                if (allowance < 0) {
                    throw new BadInputException("the names of the code object's symbols overlap");
                }
                return at - base;
            }
        }
        throw new BadInputException("a symbol's name lies outside the code object's string table");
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
        for (int at = 0; at + SYMBOL <= symbols.limit(); at += SYMBOL) {
            if (defines(at, STT_FUNC)) {
                int start = symbols.getInt(at);
                functions.put(
                        Binary.text(strings, start, endOfName(at) - start),
                        new Function(symbols.getLong(at + 8), symbols.getLong(at + 16)));
            }
        }
        return functions;
    }
}
