package org.rocmaudit.internal.model.subject;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Mapping;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;

/** A Debian architecture, as far as ld.so's built-in paths depend on it. */
public record HostArchitecture(
        String name, String triplet, Abi abi, @Nullable String platform, String ociName) {
    public static final List<HostArchitecture> KNOWN = DataLine.parse(Resources.text("architectures.txt")).stream()
            .map(line -> parse(line.words()))
            .toList();

    /** The architectures on which glibc gives an executable stack to a library without PT_GNU_STACK. */
    private static final Set<String> EXECUTABLE_STACK_BY_DEFAULT = Set.of("amd64", "i386", "armel", "armhf", "s390x");

    public static Optional<HostArchitecture> of(Abi abi) {
        return KNOWN.stream().filter(known -> known.abi.equals(abi)).findFirst();
    }

    /** Whether the file is meant for Linux's ld.so at all. Firmware and some languages' bytecode are ELF files too. */
    public static boolean isKnown(ElfFacts elf) {
        return elf.isForLinux() && of(elf.abi()).isPresent();
    }

    /** The ABIs that a package, image or wheel means by a name such as amd64; none for "all" or an unknown name. */
    public static Set<Abi> named(String name) {
        return KNOWN.stream()
                .filter(known -> known.name.equals(name) || known.ociName.equals(name) || name.equals(known.platform))
                .map(HostArchitecture::abi)
                .collect(Collectors.toSet());
    }

    /** Whether ld.so would have to make the stack executable for a library. On MIPS the stack is so anyway. */
    public static boolean needsExecutableStack(ElfFacts elf) {
        Mapping.Stack stack = elf.linkage().mapping().stack();
        if (stack == Mapping.Stack.PLAIN || !isKnown(elf)) {
            return false;
        }
        String name = of(elf.abi()).orElseThrow().name;
        return stack == Mapping.Stack.EXECUTABLE
                ? !name.startsWith("mips")
                : EXECUTABLE_STACK_BY_DEFAULT.contains(name);
    }

    private static HostArchitecture parse(List<String> row) {
        Abi abi = new Abi(
                Integer.parseInt(row.get(2)),
                Integer.parseInt(row.get(3)),
                row.get(4).equals("big"),
                row.get(1).endsWith("gnueabi"));
        return new HostArchitecture(
                row.get(0), row.get(1), abi, row.get(5).equals("-") ? null : row.get(5), row.get(6));
    }
}
