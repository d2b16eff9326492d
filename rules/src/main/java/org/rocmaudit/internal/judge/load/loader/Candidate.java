package org.rocmaudit.internal.judge.load.loader;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;

/** What one architecture's ld.so makes of the file at a path. */
final class Candidate {

    private final FileTree tree;
    private final Abi abi;
    private final Map<String, Lookup> lookups = new HashMap<>();

    Candidate(FileTree tree, Abi abi) {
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
        Lookup lookup =
                path.startsWith("/") ? lookups.get(path) : new Lookup(null, List.of(), List.of(), null, path, false);
        if (lookup == null) {
            lookup = tree.resolve(path);
            // Only explanations ask for paths that lead nowhere, and there are many of those.
            if (lookup.node() != null) {
                lookups.put(path, lookup);
            }
        }
        return new Attempt(via, element, owner, path, lookup, judge(lookup, via));
    }

    private Attempt.Outcome judge(Lookup lookup, Via via) {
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
        return elf.kind() == ElfKind.LIBRARY && elf.isLoadable()
                ? Attempt.Outcome.FOUND
                : Attempt.Outcome.NOT_A_LIBRARY;
    }
}
