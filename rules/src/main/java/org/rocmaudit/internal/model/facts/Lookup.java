package org.rocmaudit.internal.model.facts;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of resolving a path in a {@link FileTree}.
 *
 * @param node what the path leads to; null if it leads nowhere
 * @param links the symbolic links followed, in order
 * @param directories the directories that were left again by {@code ..}, which must exist too
 * @param brokenLink the link whose target is absent, if that is why the lookup failed
 * @param absent the first path that does not exist
 */
public record Lookup(
        @Nullable Node node,
        List<Node> links,
        List<Node> directories,
        @Nullable Node brokenLink,
        @Nullable String absent,
        boolean loops) {
    public boolean isDirectory() {
        return node != null && node.isDirectory();
    }

    /** The chain of links up to the hop that fails. */
    public String describeBreak() {
        if (loops) {
            return "a loop of links through " + brokenLink;
        }
        String hops =
                links.stream().map(link -> link + " -> " + link.entry().link()).collect(joining(", "));
        return hops + "; " + absent + " does not exist";
    }

    /** Whether the path goes through the place on disk of the environment that is audited. */
    public boolean passesOwnPrefix() {
        return links.stream().anyMatch(link -> link.origin().equals(Origin.OWN_PREFIX));
    }
}
