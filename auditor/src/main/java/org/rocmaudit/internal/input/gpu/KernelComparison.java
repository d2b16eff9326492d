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

/** Compares the kernels of one bundle's entries, to find those that one target has and another lacks. */
final class KernelComparison {
    private final Map<NameHashes, KernelTable> distinct = new LinkedHashMap<>();

    private @Nullable KernelTable last;

    /** Reads the .dynsym and .dynstr of one more entry. */
    KernelTable add(ByteBuffer symbols, ByteBuffer strings) throws BadInputException {
        last = new KernelTable(symbols, strings, last);
        distinct.putIfAbsent(last.hashes(), last);
        return last;
    }

    /** Adds to an entry the kernels that only others have. Call it after all tables have been added. */
    DeviceCode withAbsentKernels(DeviceCode code) {
        KernelSummary summary = code.summary();
        NameHashes own = summary.names();
        if (own == null || distinct.size() < 2) {
            return code;
        }
        List<String> absent = distinct.values().stream()
                .flatMap(table -> table.names(hash -> !own.contains(hash)).stream())
                .distinct()
                .sorted()
                .toList();
        // The entry is hollow if it has no kernels at all. RegisteredKernels refines that from the host's code.
        return code.with(summary.lacking(absent, code.kernels() == 0));
    }
}
