package org.rocmaudit.internal.judge.load.loader;

import java.util.List;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;

/**
 * The result of one run-time need of one file, in one process.
 *
 * @param paths what was found, with links unresolved; empty if nothing was
 */
public record Opened(Node opener, RunTimeNeed need, List<String> paths) {
    /** False if the only evidence is that the library's name occurs among the opener's strings. */
    public boolean isCertain() {
        return need.strength() != RunTimeNeed.Strength.NAMED;
    }
}
