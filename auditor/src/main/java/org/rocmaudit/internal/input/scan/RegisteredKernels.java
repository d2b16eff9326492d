package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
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

/** Holds a host binary's bundles against the kernels that it registers. Any other kernel is never launched. */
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
        return group.entries().stream()
                .flatMap(code -> Stream.ofNullable(code.summary().names()));
    }

    /**
     * The same groups, each entry with the registered kernels that it lacks, and without the names of its own.
     *
     * @param data the file, in which GPU code may read as zeros
     */
    static List<CodeGroup> compare(ElfLayout elf, Bytes data, ElfFacts facts, List<CodeGroup> groups, Limits limits)
            throws IOException {
        boolean comparable = groups.stream().anyMatch(group -> group.packing().isBundle())
                && !elf.sections().isEmpty();
        return (comparable ? new RegisteredKernels(elf, data, groups).compare(facts, limits) : groups)
                .stream()
                        .map(group -> group.map(code -> code.with(code.summary().withoutNames())))
                        .toList();
    }

    private List<CodeGroup> compare(ElfFacts facts, Limits limits) throws IOException {
        List<String> calls = facts.linkage().symbols().importsAny(Set.of("__hipRegisterFunction"))
                ? ofHip(KernelRegistrations.in(elf, data, limits))
                : List.of();
        boolean allAreKnown = groups.stream()
                .filter(group -> group.packing() != Packing.EMBEDDED && group.hasAmdKernels())
                .allMatch(group ->
                        group.packing().isBundle() && names(group).findAny().isPresent());
        List<String> nowhere = calls.stream()
                .filter(name -> allAreKnown && !compiled.contains(NameHashes.hash(name)))
                .toList();
        if (nowhere.isEmpty()
                && groups.stream()
                        .flatMap(group -> group.entries().stream())
                        .allMatch(code -> code.summary().absent().isEmpty())) {
            return groups;
        }
        calls.forEach(name -> registered.add(NameHashes.hash(name)));
        for (Section section : elf.sections()) {
            if (calls.isEmpty() && section.name().startsWith(".rodata") && section.hasContent()) {
                addStrings(section);
            }
        }
        CodeGroup blamed = groups.stream()
                .filter(group -> group.packing().isBundle())
                .max(Comparator.comparingInt(this::suspicion))
                .orElseThrow();
        List<CodeGroup> judged = new ArrayList<>(groups);
        int place = groups.indexOf(blamed);
        for (int i = 0; i < judged.size(); i++) {
            List<String> more = i == place ? nowhere : List.of();
            judged.set(i, judged.get(i).map(code -> judge(code, more)));
        }
        return judged;
    }

    /**
     * How likely a bundle is the one that should have had the kernels which none has. One whose kernels are all
     * unregistered was compiled differently for the host. One without kernels may be sound, and must not look hollow.
     */
    private int suspicion(CodeGroup bundle) {
        if (names(bundle).allMatch(NameHashes.NONE::equals)) {
            return 0;
        }
        return names(bundle).anyMatch(this::hasRegistered) ? 1 : 2;
    }

    /** CUDA's function takes the same arguments. HIP's is the one that is given the bundles' kernels, or the only one. */
    private List<String> ofHip(Collection<List<String>> byCallee) {
        return byCallee.stream()
                .filter(names -> byCallee.size() == 1
                        || names.stream().anyMatch(name -> compiled.contains(NameHashes.hash(name))))
                .flatMap(List::stream)
                .toList();
    }

    /** Where the calls cannot be read: a registered name is among the constant strings, if only as the tail of one. */
    private void addStrings(Section section) throws IOException {
        for (long from = 0; from < section.size(); from += WINDOW) {
            ByteBuffer text = data.read(
                    section.offset() + from,
                    (int) Math.min(section.size() - from, WINDOW + LONGEST_NAME),
                    section.name());
            int end = -1;
            for (int at = text.limit() - 1; at >= 0; at--) {
                byte each = text.get(at);
                end = each == 0 ? at : each > ' ' && end - at <= LONGEST_NAME ? end : -1;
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

    private DeviceCode judge(DeviceCode code, List<String> nowhere) {
        NameHashes own = code.summary().names();
        if (own == null) {
            return code;
        }
        List<String> absent = Stream.concat(code.summary().absent().stream(), nowhere.stream())
                .filter(name -> registered.contains(NameHashes.hash(name)))
                .distinct()
                .sorted()
                .toList();
        return code.with(code.summary().lacking(absent, !absent.isEmpty() && !hasRegistered(own)));
    }
}
