package org.rocmaudit.internal.judge.load.loader;

import java.util.List;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;

/**
 * What one file gets for one of its run-time needs, in one process.
 *
 * @param paths with links unresolved; none where nothing is found
 */
public record Opened(Node opener, RunTimeNeed need, List<String> paths) {
    /** Whether more than a name among the opener's strings speaks for it. */
    public boolean isCertain() {
        return need.strength() != RunTimeNeed.Strength.NAMED;
    }
}
