package org.rocmaudit.internal.input.deb;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Matches Debian architectures against names and wildcards, as dpkg-architecture does. */
public final class ArchitectureList {
    private static final String ANY = "any";
    private static final List<String> USUAL_TUPLE = List.of("base", "gnu", "linux", "");

    /** The names that stand for an ABI and a CPU together. */
    private static final Map<String, List<String>> ABI_AND_CPU = Map.of(
            "armel", List.of("eabi", "arm"),
            "armhf", List.of("eabihf", "arm"),
            "arm64ilp32", List.of("ilp32", "arm64"),
            "mips64", List.of("abi64", "mips64"),
            "mips64el", List.of("abi64", "mips64el"),
            "mipsn32", List.of("abin32", "mips64"),
            "mipsn32el", List.of("abin32", "mips64el"),
            "powerpcspe", List.of("spe", "powerpc"),
            "x32", List.of("x32", "amd64"));

    private ArchitectureList() {}

    /** Whether one of the patterns, such as "amd64", "linux-any" or "any-arm", covers the architecture. */
    public static boolean covers(List<String> patterns, String architecture) {
        List<String> actual = tuple(architecture);
        return patterns.stream()
                .map(ArchitectureList::tuple)
                .anyMatch(wanted -> IntStream.range(0, actual.size())
                        .allMatch(
                                i -> wanted.get(i).equals(ANY) || wanted.get(i).equals(actual.get(i))));
    }

    /** ABI, C library, kernel and CPU. A name may leave out the first parts, and in a wildcard those are "any". */
    private static List<String> tuple(String name) {
        List<String> parts = List.of(name.split("-", USUAL_TUPLE.size()));
        boolean isWildcard = parts.contains(ANY);
        int omitted = USUAL_TUPLE.size() - parts.size();
        List<String> tuple =
                new ArrayList<>(isWildcard ? Collections.nCopies(omitted, ANY) : USUAL_TUPLE.subList(0, omitted));
        tuple.addAll(parts);
        List<String> abiAndCpu = ABI_AND_CPU.get(tuple.get(3));
        return isWildcard || abiAndCpu == null
                ? tuple
                : List.of(abiAndCpu.get(0), tuple.get(1), tuple.get(2), abiAndCpu.get(1));
    }
}
