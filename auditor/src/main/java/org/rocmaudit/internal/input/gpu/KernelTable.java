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
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;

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
    private final String searchable;
    private final List<Name> kernels;
    private final NameHashes hashes;
    private long allowance;

    private record Name(int start, int end, long hash) {}

    /** Where a function's code is. */
    record Function(long address, long size) {}

    /** The targets of a bundle nearly always have the very same strings, which then need not be hashed again. */
    KernelTable(ByteBuffer symbols, ByteBuffer strings, @Nullable KernelTable previous) throws BadInputException {
        this.symbols = symbols;
        this.strings = strings;
        searchable = new String(strings.array(), strings.arrayOffset(), strings.limit(), ISO_8859_1);
        allowance = (long) MOST_SHARING * strings.limit();
        if (previous != null && previous.searchable.equals(searchable) && previous.objects() == objects()) {
            kernels = previous.kernels;
            hashes = previous.hashes;
            return;
        }
        kernels = new ArrayList<>();
        LongStream.Builder all = LongStream.builder();
        int base = strings.arrayOffset();
        for (int at = 0; at + SYMBOL <= symbols.limit(); at += SYMBOL) {
            if (defines(at, STT_OBJECT)) {
                int end = endOfName(at) - DESCRIPTOR.length();
                int start = symbols.getInt(at);
                if (end > start && searchable.startsWith(DESCRIPTOR, end)) {
                    long hash = NameHashes.hash(strings.array(), base + start, base + end);
                    kernels.add(new Name(start, end, hash));
                    all.add(hash);
                }
            }
        }
        hashes = NameHashes.of(all.build());
    }

    private int objects() {
        int count = 0;
        for (int at = 0; at + SYMBOL <= symbols.limit(); at += SYMBOL) {
            count += defines(at, STT_OBJECT) ? 1 : 0;
        }
        return count;
    }

    private boolean defines(int symbol, int type) {
        return (symbols.get(symbol + 4) & 0xf) == type && symbols.getShort(symbol + 6) != 0;
    }

    private int endOfName(int symbol) throws BadInputException {
        int start = symbols.getInt(symbol);
        int end = start < 0 ? -1 : searchable.indexOf(0, start);
        if (end < 0) {
            throw new BadInputException("a symbol's name lies outside the code object's string table");
        }
        allowance -= end - start;
        if (allowance < 0) {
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
