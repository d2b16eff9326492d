package org.rocmaudit.internal.input.gpu;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.support.BadInputException;

/** Holds the entries of one bundle against one another. Names outlive it only where an entry lacks them. */
final class KernelComparison {
    private final Map<NameHashes, KernelTable> distinct = new LinkedHashMap<>();

    private @Nullable KernelTable last;

    /** Reads the table of one more entry. */
    KernelTable add(ByteBuffer symbols, ByteBuffer strings) throws BadInputException {
        last = new KernelTable(symbols, strings, last);
        distinct.putIfAbsent(last.hashes(), last);
        return last;
    }

    /** For an entry whose table was added, once all have been. */
    DeviceCode judge(DeviceCode code) {
        KernelSummary interior = code.summary();
        NameHashes own = interior.names();
        if (own == null || distinct.size() < 2) {
            return code;
        }
        List<String> absent = distinct.values().stream()
                .flatMap(table -> table.names(hash -> !own.contains(hash)).stream())
                .distinct()
                .sorted()
                .toList();
        // Only a host can tell that the kernels which an entry does have are of no use.
        return code.with(interior.lacking(absent, code.kernels() == 0));
    }
}
