package org.rocmaudit.internal.judge.load;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.Surroundings;

/** Decides which CPU architectures an input is for, and which of its binaries are for another machine. */
public final class Architectures {
    /** A root file system has the architecture of the first of these programs that it holds. */
    private static final List<String> REFERENCE_PROGRAMS = List.of("/usr/bin/dpkg", "/bin/sh");

    private static final Pattern SYSROOT = Pattern.compile("/usr/(lib/gcc-cross/)?[^/]+-linux-[^/]+/");

    private final Loader loader;
    private final boolean isWholeSystem;
    private final Set<Abi> declared;
    private final FileTree tree;
    private final List<Node> entries;
    private final Map<Abi, Boolean> isOfOtherPrograms = new HashMap<>();
    private final Map<Abi, Boolean> hasLibc = new HashMap<>();

    public Architectures(Surroundings surroundings, Assumptions assumptions, Loader loader, List<EntryPoint> entries) {
        this.loader = loader;
        this.tree = surroundings.tree();
        this.entries = entries.stream().map(EntryPoint::file).toList();
        this.isWholeSystem = assumptions.mustHoldLibc();
        this.declared = isWholeSystem && surroundings.architecture().isEmpty()
                ? architectureOfSystem(surroundings.tree())
                : surroundings.architecture();
    }

    private static Set<Abi> architectureOfSystem(FileTree tree) {
        for (String path : REFERENCE_PROGRAMS) {
            ElfFacts elf = tree.find(path).flatMap(Node::elf).orElse(null);
            if (elf != null) {
                return Set.of(elf.abi());
            }
        }
        return Set.of();
    }

    boolean hasLibc(Abi abi) {
        return hasLibc.computeIfAbsent(
                abi,
                key -> loader.librariesOnSearchPath("libc.so.6", abi).stream().anyMatch(Node::isFile));
    }

    /**
     * Whether the system only stores binaries of this architecture, as for a cross compiler or a guest: it has a C
     * library for some other architecture, and none for this one.
     */
    private boolean isDataOnly(Abi abi) {
        return isWholeSystem
                && !declared.contains(abi)
                && !hasLibc(abi)
                && possible().anyMatch(this::hasLibc);
    }

    /** The architectures that the input declares, and then all that are known. */
    Stream<Abi> possible() {
        return Stream.concat(declared.stream(), HostArchitecture.KNOWN.stream().map(HostArchitecture::abi))
                .distinct();
    }

    /** Whether the system only stores this binary. That includes a cross compiler's libraries in /usr/TRIPLET. */
    boolean isDataOnly(Node binary) {
        Abi abi = binary.elf().orElseThrow().abi();
        return isDataOnly(abi) || (!declared.contains(abi) && isInCrossSysroot(binary));
    }

    private boolean isInCrossSysroot(Node binary) {
        return SYSROOT.matcher(binary.path()).lookingAt()
                && binary.facts().code().isEmpty()
                && !loader.isOnSearchPath(binary);
    }

    /** Whether the input is not for this architecture. An input that declares none is for those of its programs. */
    boolean isForeign(Abi abi) {
        if (!declared.isEmpty()) {
            return !declared.contains(abi);
        }
        return isDataOnly(abi)
                || isOfOtherPrograms.computeIfAbsent(abi, key -> !hasProgram(abi::equals) && hasProgram(any -> true));
    }

    /** The entry points come first, as they have been read, and then what looks like a program. */
    private boolean hasProgram(Predicate<Abi> architecture) {
        Predicate<Node> isOne = file -> file.origin().judged()
                && file.elf()
                        .filter(elf ->
                                elf.isLoadable() && elf.kind() == ElfKind.PROGRAM && architecture.test(elf.abi()))
                        .isPresent();
        return entries.stream().anyMatch(isOne)
                || tree.root().judgedDescendants().stream()
                        .sorted(Comparator.comparing(file ->
                                file.status().lacksExecuteBit() || file.name().contains(".so")))
                        .anyMatch(isOne);
    }
}
