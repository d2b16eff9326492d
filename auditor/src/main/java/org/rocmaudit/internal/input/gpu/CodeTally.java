package org.rocmaudit.internal.input.gpu;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.facts.Packing;

/** Sums the thousands of code objects of an aotriton pack into one entry for each target and kind of damage. */
final class CodeTally {
    private final SortedMap<String, DeviceCode> sums = new TreeMap<>();

    void add(DeviceCode code) {
        sums.merge(code.target() + " " + code.damage(), code, CodeTally::sum);
    }

    private static DeviceCode sum(DeviceCode a, DeviceCode b) {
        int kernels = a.kernels() < 0 || b.kernels() < 0
                ? DeviceCode.UNKNOWN
                : (int) Math.min(Integer.MAX_VALUE, (long) a.kernels() + b.kernels());
        long size = a.size() + b.size();
        return new DeviceCode(a.target(), a.form(), a.codeObjectVersion(), kernels, size, a.wrongLabel(), a.damage())
                .with(sum(a.summary(), b.summary()));
    }

    private static KernelSummary sum(KernelSummary a, KernelSummary b) {
        return new KernelSummary(
                null,
                List.of(),
                false,
                a.quality() == b.quality() ? a.quality() : KernelSummary.Quality.ORDINARY,
                a.debugBytes() + b.debugBytes(),
                Stream.concat(a.listed().stream(), b.listed().stream())
                        .distinct()
                        .toList());
    }

    List<CodeGroup> asGroups(Packing container) {
        return sums.isEmpty() ? List.of() : List.of(new CodeGroup(container, List.copyOf(sums.values())));
    }
}
