package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;

/** One object in a process. Compared by identity, as its loader chain can be long. */
public final class LoadedObject {
    private static final int STEPS_SHOWN = 12;

    private final Node node;

    private final Attempt found;
    private final Loadable loadable;
    private final @Nullable LoadedObject loader;
    private final @Nullable LoadedObject nextRpath;
    private int firstNeed;
    private int endOfNeeds;

    LoadedObject(Attempt found, Loadable loadable, @Nullable LoadedObject loader) {
        this.node = loadable.node();
        this.found = found;
        this.loadable = loadable;
        this.loader = loader;
        this.nextRpath = loader == null ? null : loader.nearestRpath();
    }

    public Node node() {
        return node;
    }

    public ElfFacts elf() {
        return loadable.elf();
    }

    /** The same for this file in every process that loads it from the same directory. */
    public int number() {
        return loadable.number();
    }

    /** The place where it was found; the path there is as ld.so spells it, links unresolved. */
    public Attempt found() {
        return found;
    }

    /** The object that first asked for it. */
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

    /** Itself or the closest of its loaders whose RPATH counts. */
    @Nullable
    LoadedObject nearestRpath() {
        return loadable.lendsRpath() ? this : nextRpath;
    }

    @Nullable
    LoadedObject nextRpath() {
        return nextRpath;
    }

    void linkedAt(int first, int end) {
        firstNeed = first;
        endOfNeeds = end;
    }

    int firstNeed() {
        return firstNeed;
    }

    int endOfNeeds() {
        return endOfNeeds;
    }

    /** Who loaded whom, from the root down to this object. */
    public String chain() {
        List<String> steps = new ArrayList<>();
        int skipped = 0;
        LoadedObject at = this;
        for (; at.loader != null; at = at.loader) {
            if (steps.size() < STEPS_SHOWN) {
                steps.add(PosixPath.name(at.found.path()) + " (via "
                        + at.found.via().label() + ")");
            } else {
                skipped++;
            }
        }
        if (skipped > 0) {
            steps.add(skipped + " more");
        }
        steps.add(at.found.path());
        Collections.reverse(steps);
        return String.join(" -> ", steps);
    }
}
