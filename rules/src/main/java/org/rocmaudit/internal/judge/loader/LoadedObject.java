package org.rocmaudit.internal.judge.loader;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;

/** One object in a process. Compared by identity, as its loader chain can be long. */
public final class LoadedObject {
    private final Node node;
    private final ElfFacts elf;
    private final Attempt found;
    private final @Nullable LoadedObject loader;

    LoadedObject(Attempt found, @Nullable LoadedObject loader) {
        this.node = requireNonNull(found.lookup().node());
        this.elf = node.elf().orElseThrow();
        this.found = found;
        this.loader = loader;
    }

    public Node node() {
        return node;
    }

    public ElfFacts elf() {
        return elf;
    }

    /** The place where it was found; the path there is as ld.so spells it, links unresolved. */
    public Attempt found() {
        return found;
    }

    /** The object that first asked for it. */
    public @Nullable LoadedObject loader() {
        return loader;
    }

    public String origin() {
        return PosixPath.parent(found.path());
    }

    /** Who loaded whom, from the root down to this object. */
    public String chain() {
        Deque<String> steps = new ArrayDeque<>();
        for (LoadedObject at = this; at != null; at = at.loader) {
            steps.push(
                    at.loader == null
                            ? at.found.path()
                            : PosixPath.name(at.found.path()) + " (via "
                                    + at.found.via().label() + ")");
        }
        return String.join(" -> ", steps);
    }
}
