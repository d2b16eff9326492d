package org.rocmaudit.internal.judge.load.loader;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;

/** Tries single paths as the ld.so of one architecture would: is the file there, and is it a library that fits? */
final class PathProbe {

    private final FileTree tree;
    private final Abi abi;
    private final Map<String, Lookup> lookups = new HashMap<>();

    PathProbe(FileTree tree, Abi abi) {
        this.tree = tree;
        this.abi = abi;
    }

    FileTree tree() {
        return tree;
    }

    Abi abi() {
        return abi;
    }

    Attempt at(Via via, String element, @Nullable Node owner, String path) {
        Lookup lookup = lookUp(path);
        return new Attempt(via, element, owner, path, lookup, outcomeOf(lookup, via));
    }

    private Lookup lookUp(String path) {
        if (!path.startsWith("/")) {
            // A relative path depends on the working directory, so it counts as absent.
            return new Lookup(null, List.of(), List.of(), null, path, false);
        }
        Lookup lookup = lookups.get(path);
        if (lookup == null) {
            lookup = tree.resolve(path);
            // Absent paths are not cached: there are many, and only the explanation of a miss asks for them.
            if (lookup.node() != null) {
                lookups.put(path, lookup);
            }
        }
        return lookup;
    }

    private Attempt.Outcome outcomeOf(Lookup lookup, Via via) {
        Node node = lookup.node();
        if (node == null) {
            if (lookup.loops()) {
                return Attempt.Outcome.LOOP;
            }
            return lookup.brokenLink() == null ? Attempt.Outcome.ABSENT : Attempt.Outcome.DANGLING;
        }
        ElfFacts elf = node.facts().elf();
        if (elf == null) {
            if (node.facts().problem() != null) {
                return Attempt.Outcome.UNREADABLE;
            }
            // A GPU code object is an ELF file too, though it has no facts of a host binary.
            return node.facts().code().isEmpty() ? Attempt.Outcome.NOT_ELF : Attempt.Outcome.WRONG_ARCHITECTURE;
        }
        if (elf.abi().bits() != abi.bits()
                || elf.abi().machine() != abi.machine()
                || elf.abi().softFloatArm() != abi.softFloatArm()) {
            return Attempt.Outcome.WRONG_ARCHITECTURE;
        }
        if (via == Via.ROOT || via == Via.INTERPRETER) {
            return Attempt.Outcome.FOUND;
        }
        if (elf.abi().bigEndian() != abi.bigEndian() || !elf.isForLinux()) {
            return Attempt.Outcome.WRONG_ENCODING;
        }
        return elf.isLoadableLibrary() ? Attempt.Outcome.FOUND : Attempt.Outcome.NOT_A_LIBRARY;
    }
}
