package org.rocmaudit.internal.read.gpu;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.Packing;

/** Sums many small objects into one entry for each target, where they are not alternatives of one another. */
final class CodeTally {
    private final SortedMap<String, DeviceCode> sums = new TreeMap<>();

    void add(DeviceCode code) {
        sums.merge(
                code.target() + " " + code.damage(),
                code,
                (a, b) -> new DeviceCode(
                        a.target(),
                        a.form(),
                        a.codeObjectVersion(),
                        a.kernels() < 0 || b.kernels() < 0
                                ? DeviceCode.UNKNOWN
                                : (int) Math.min(Integer.MAX_VALUE, (long) a.kernels() + b.kernels()),
                        a.size() + b.size(),
                        a.wrongLabel(),
                        a.damage()));
    }

    List<CodeGroup> as(Packing container) {
        return sums.isEmpty() ? List.of() : List.of(new CodeGroup(container, List.copyOf(sums.values())));
    }
}
