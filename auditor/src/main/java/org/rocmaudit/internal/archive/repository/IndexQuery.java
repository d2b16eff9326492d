package org.rocmaudit.internal.archive.repository;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;

/**
 * Chooses entries of a Packages or Sources index, which is too large to keep whole.
 *
 * @param sources an entry matches if it belongs to one of these source packages
 * @param dependencies an entry also matches if it depends or build-depends on one of these names
 */
public record IndexQuery(Set<String> sources, Set<String> dependencies) {

    private static final List<String> RELATIONS =
            List.of("pre-depends", "depends", "build-depends", "build-depends-arch", "build-depends-indep");

    public static IndexQuery usersOf(Set<String> names) {
        return new IndexQuery(Set.of(), names);
    }

    public static IndexQuery ofSources(Set<String> names) {
        return new IndexQuery(names, Set.of());
    }

    String cacheKey() {
        return new TreeSet<>(sources) + " " + new TreeSet<>(dependencies);
    }

    public boolean matches(Stanza listed) {
        return sources.contains(listed.sourceName())
                || (!dependencies.isEmpty()
                        && RELATIONS.stream()
                                .flatMap(field -> Relation.names(listed.text(field)).stream())
                                .anyMatch(dependencies::contains));
    }
}
