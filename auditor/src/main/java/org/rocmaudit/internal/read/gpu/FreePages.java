package org.rocmaudit.internal.read.gpu;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;

/**
 * The free list of an SQLite database that streams past. Its trunk pages come in any order, so every page that could be
 * one is noted, and the chain is followed at the end.
 */
final class FreePages {
    private final long pageCount;
    private final Map<Long, Trunk> candidates = new HashMap<>();

    private record Trunk(long next, List<Long> leaves) {}

    FreePages(long pageCount) {
        this.pageCount = pageCount;
    }

    void note(long number, ByteBuffer page) {
        long count = Binary.u32(page, 4);
        if (Binary.u32(page, 0) > pageCount || count > page.limit() / 4 - 2) {
            return;
        }
        List<Long> leaves = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long leaf = Binary.u32(page, 8 + 4 * i);
            if (leaf < 2 || leaf > pageCount) {
                return;
            }
            leaves.add(leaf);
        }
        candidates.put(number, new Trunk(Binary.u32(page, 0), leaves));
    }

    Set<Long> from(long firstTrunk) throws BadInputException {
        Set<Long> free = new HashSet<>();
        long number = firstTrunk;
        while (number != 0) {
            Trunk trunk = candidates.remove(number);
            if (trunk == null) {
                throw new BadInputException("the database's free list is damaged at page " + number);
            }
            free.addAll(trunk.leaves());
            number = trunk.next();
        }
        return free;
    }
}
