package org.rocmaudit.internal.judge.load;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Surroundings;

/** Which host architectures an input is for. */
public final class Architectures {
    private static final List<String> TELLING_PROGRAMS = List.of("/usr/bin/dpkg", "/bin/sh");

    private static final Pattern SYSROOT = Pattern.compile("/usr/(lib/gcc-cross/)?[^/]+-linux-[^/]+/");

    private final Loader loader;
    private final boolean needsLibc;
    private final Set<Abi> own;
    private final Set<Abi> ofPrograms = new HashSet<>();
    private final Map<Abi, Boolean> hasLibc = new HashMap<>();

    public Architectures(Surroundings surroundings, Assumptions assumptions, Loader loader) {
        this.loader = loader;
        this.needsLibc = assumptions.mustHoldLibc();
        this.own = !surroundings.architecture().isEmpty() || !needsLibc
                ? surroundings.architecture()
                : TELLING_PROGRAMS.stream()
                        .flatMap(path -> surroundings.tree().find(path).flatMap(Node::elf).stream())
                        .limit(1)
                        .map(ElfFacts::abi)
                        .collect(Collectors.toSet());
        for (Node binary : loader.binaries()) {
            ElfFacts elf = binary.elf().orElseThrow();
            hasLibc(elf.abi());
            if (binary.origin().judged() && elf.kind() == ElfKind.PROGRAM) {
                ofPrograms.add(elf.abi());
            }
        }
    }

    boolean hasLibc(Abi abi) {
        return hasLibc.computeIfAbsent(
                abi,
                key -> loader.librariesNamed("libc.so.6", abi).stream()
                        .anyMatch(libc -> libc.isFile() && loader.isOnSearchPath(libc)));
    }

    /** Such a binary is data to a system: a cross compiler's, or a guest's. Its own architecture never is. */
    private boolean isCargo(Abi abi) {
        return needsLibc && !own.contains(abi) && !hasLibc(abi) && hasLibc.containsValue(true);
    }

    /** A cross compiler's libraries lie in /usr/TRIPLET, where no loader looks. */
    boolean isCargo(Node binary) {
        Abi abi = binary.elf().orElseThrow().abi();
        return isCargo(abi)
                || (!own.contains(abi)
                        && SYSROOT.matcher(binary.path()).lookingAt()
                        && binary.facts().code().isEmpty()
                        && !loader.isOnSearchPath(binary));
    }

    /** An input that does not say what it is for is for the architectures of its programs. */
    boolean isForeign(Abi abi) {
        Set<Abi> natives = own.isEmpty() ? ofPrograms : own;
        return isCargo(abi) || (!natives.isEmpty() && !natives.contains(abi));
    }
}
