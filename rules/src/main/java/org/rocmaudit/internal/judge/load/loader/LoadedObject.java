package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;

/** The program or one library in a simulated process. Compared by identity, as its chain of loaders can be long. */
public final class LoadedObject {
    private static final int STEPS_SHOWN = 12;

    private final Node node;
    private final Attempt found;
    private final Loadable loadable;
    private final @Nullable LoadedObject loader;
    private final @Nullable LoadedObject nextRpath;
    // The range of its own requests in the closure's list of needs.
    private int firstNeed;
    private int endOfNeeds;

    /** {@code above} lends its RPATH. It is the loader, or for a root the program that opens it. */
    LoadedObject(Attempt found, Loadable loadable, @Nullable LoadedObject loader, @Nullable LoadedObject above) {
        this.node = loadable.node();
        this.found = found;
        this.loadable = loadable;
        this.loader = loader;
        this.nextRpath = above == null ? null : above.nearestRpath();
    }

    public Node node() {
        return node;
    }

    public ElfFacts elf() {
        return loadable.elf();
    }

    /** A small index, which is the same in every process that loads this file from the same directory. */
    public int number() {
        return loadable.number();
    }

    /** The attempt that found this object. Its path is as ld.so spells it, with links unresolved. */
    public Attempt found() {
        return found;
    }

    /** The object that first asked for this one; null for the root. */
    public @Nullable LoadedObject loader() {
        return loader;
    }

    public LoadedObject root() {
        LoadedObject root = this;
        while (root.loader != null) {
            root = root.loader;
        }
        return root;
    }

    public String origin() {
        return found.origin();
    }

    Loadable loadable() {
        return loadable;
    }

    /** The first object whose RPATH is searched for this one's requests: itself, or the closest loader that has one. */
    @Nullable
    LoadedObject nearestRpath() {
        return loadable.lendsRpath() ? this : nextRpath;
    }

    /** The closest of its loaders that has an RPATH. */
    @Nullable
    LoadedObject nextRpath() {
        return nextRpath;
    }

    void setNeedsRange(int first, int end) {
        firstNeed = first;
        endOfNeeds = end;
    }

    int firstNeed() {
        return firstNeed;
    }

    int endOfNeeds() {
        return endOfNeeds;
    }

    /** Who loaded whom, as in {@code /usr/bin/app -> libfoo.so.1 (via RUNPATH) -> libbar.so.2 (via cache)}. */
    public String chain() {
        List<String> steps = new ArrayList<>();
        int skipped = 0;
        LoadedObject object = this;
        for (; object.loader != null; object = object.loader) {
            if (steps.size() < STEPS_SHOWN) {
                steps.add(PosixPath.name(object.found.path()) + " (via "
                        + object.found.via().label() + ")");
            } else {
                skipped++;
            }
        }
        if (skipped > 0) {
            steps.add(skipped + " more");
        }
        steps.add(object.found.path());
        Collections.reverse(steps);
        return String.join(" -> ", steps);
    }
}
