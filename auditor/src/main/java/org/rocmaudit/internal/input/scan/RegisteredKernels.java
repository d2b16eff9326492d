package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.KernelRegistrations;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/**
 * Compares the kernels in a host binary's bundles with those that its code registers with HIP. A target that lacks a
 * kernel matters only if the kernel is registered, since no other can be launched.
 */
final class RegisteredKernels {
    private static final int WINDOW = 1 << 20;
    private static final int LONGEST_NAME = 1 << 16;

    private static final int LONGEST_C_NAME = 1024;

    private final ElfLayout elf;
    private final Bytes data;
    private final List<CodeGroup> groups;
    private final NameHashes compiled;
    private final Set<Long> registered = new HashSet<>();

    private RegisteredKernels(ElfLayout elf, Bytes data, List<CodeGroup> groups) {
        this.data = data;
        this.elf = elf;
        this.groups = groups;
        compiled = NameHashes.of(groups.stream()
                .filter(group -> group.packing().isBundle())
                .flatMap(RegisteredKernels::names)
                .distinct()
                .flatMapToLong(NameHashes::stream));
    }

    private static Stream<NameHashes> names(CodeGroup group) {
        return group.entries().stream().map(code -> code.summary().names()).filter(Objects::nonNull);
    }

    /**
     * Returns the groups with each entry's absent kernels set, and without the hashes of its own, to save memory.
     *
     * @param data the file, in which GPU code may read as zeros
     */
    static List<CodeGroup> compare(ElfLayout elf, Bytes data, ElfFacts facts, List<CodeGroup> groups, Limits limits)
            throws IOException {
        boolean comparable = groups.stream().anyMatch(group -> group.packing().isBundle())
                && !elf.sections().isEmpty();
        List<CodeGroup> compared =
                comparable ? new RegisteredKernels(elf, data, groups).compare(facts, limits) : groups;
        return compared.stream()
                .map(group -> group.map(code -> code.with(code.summary().withoutNames())))
                .toList();
    }

    private List<CodeGroup> compare(ElfFacts facts, Limits limits) throws IOException {
        List<String> namesInCalls = facts.linkage().symbols().importsAny(Set.of("__hipRegisterFunction"))
                ? namesPassedToHip(KernelRegistrations.in(elf, data, limits))
                : List.of();
        boolean allKernelsAreKnown = groups.stream()
                .filter(group -> group.packing() != Packing.EMBEDDED && group.hasAmdKernels())
                .allMatch(group ->
                        group.packing().isBundle() && names(group).findAny().isPresent());
        List<String> compiledNowhere = allKernelsAreKnown ? withoutCompiled(namesInCalls) : List.of();
        boolean entriesAgree = groups.stream()
                .flatMap(group -> group.entries().stream())
                .allMatch(code -> code.summary().absent().isEmpty());
        if (compiledNowhere.isEmpty() && entriesAgree) {
            return groups;
        }
        namesInCalls.forEach(name -> registered.add(NameHashes.hash(name)));
        if (namesInCalls.isEmpty()) {
            for (Section section : elf.sections()) {
                if (section.name().startsWith(".rodata") && section.hasContent()) {
                    registerNamesIn(section);
                }
            }
        }
        CodeGroup blamed = groups.stream()
                .filter(group -> group.packing().isBundle())
                .max(Comparator.comparingInt(this::suspicion))
                .orElseThrow();
        List<CodeGroup> judged = new ArrayList<>(groups);
        int blamedIndex = groups.indexOf(blamed);
        for (int i = 0; i < judged.size(); i++) {
            List<String> alsoAbsent = i == blamedIndex ? compiledNowhere : List.of();
            judged.set(i, judged.get(i).map(code -> withAbsentKernels(code, alsoAbsent)));
        }
        return judged;
    }

    private List<String> withoutCompiled(List<String> names) {
        return names.stream()
                .filter(name -> !compiled.contains(NameHashes.hash(name)))
                .toList();
    }

    /**
     * Ranks the bundles, to choose the one that is blamed for registered kernels which no bundle has. Most suspect is a
     * bundle none of whose kernels is registered, since its source compiled differently for the host. Least suspect is
     * one without kernels: it may be sound, and blame would make it count as having no code.
     */
    private int suspicion(CodeGroup bundle) {
        if (names(bundle).allMatch(NameHashes.NONE::equals)) {
            return 0;
        }
        return names(bundle).anyMatch(this::hasRegistered) ? 1 : 2;
    }

    /** CUDA's call looks the same. A callee is HIP's if it is passed a bundle's kernel, or is the only one. */
    private List<String> namesPassedToHip(Collection<List<String>> byCallee) {
        return byCallee.stream()
                .filter(names -> byCallee.size() == 1
                        || names.stream().anyMatch(name -> compiled.contains(NameHashes.hash(name))))
                .flatMap(List::stream)
                .toList();
    }

    /**
     * The fallback if the calls cannot be read: a kernel counts as registered if its name is among the constant
     * strings. The linker merges strings that end alike, so every tail of a string is tried.
     */
    private void registerNamesIn(Section section) throws IOException {
        for (long from = 0; from < section.size(); from += WINDOW) {
            ByteBuffer text = data.read(
                    section.offset() + from,
                    (int) Math.min(section.size() - from, WINDOW + LONGEST_NAME),
                    section.name());
            int end = -1;
            for (int at = text.limit() - 1; at >= 0; at--) {
                byte character = text.get(at);
                if (character == 0) {
                    end = at;
                } else if (character <= ' ' || end - at > LONGEST_NAME) {
                    end = -1;
                }
                if (end > at && (end - at <= LONGEST_C_NAME || Binary.has(text, at, "_Z"))) {
                    long hash = NameHashes.hash(text.array(), text.arrayOffset() + at, text.arrayOffset() + end);
                    if (compiled.contains(hash)) {
                        registered.add(hash);
                    }
                }
            }
        }
    }

    private boolean hasRegistered(NameHashes names) {
        return names.stream().anyMatch(registered::contains);
    }

    private DeviceCode withAbsentKernels(DeviceCode code, List<String> compiledNowhere) {
        NameHashes own = code.summary().names();
        if (own == null) {
            return code;
        }
        List<String> absent = Stream.concat(code.summary().absent().stream(), compiledNowhere.stream())
                .filter(name -> registered.contains(NameHashes.hash(name)))
                .distinct()
                .sorted()
                .toList();
        return code.with(code.summary().lacking(absent, !absent.isEmpty() && !hasRegistered(own)));
    }
}
