package org.rocmaudit.internal.archive.repository;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;

/**
 * The part of a large index that is worth keeping.
 *
 * @param sources all that belongs to these source packages
 * @param needed and all that depends or build-depends on one of these names
 */
public record IndexQuery(Set<String> sources, Set<String> needed) {
    private static final List<String> RELATIONS =
            List.of("pre-depends", "depends", "build-depends", "build-depends-arch", "build-depends-indep");

    public static IndexQuery usersOf(Set<String> names) {
        return new IndexQuery(Set.of(), names);
    }

    /** The same for equal queries. */
    String key() {
        return new TreeSet<>(sources) + " " + new TreeSet<>(needed);
    }

    public boolean matches(Stanza listed) {
        return sources.contains(listed.sourceName())
                || (!needed.isEmpty()
                        && RELATIONS.stream()
                                .flatMap(field -> Relation.names(listed.text(field)).stream())
                                .anyMatch(needed::contains));
    }
}
