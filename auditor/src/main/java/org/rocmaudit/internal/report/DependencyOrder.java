package org.rocmaudit.internal.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Puts source packages after those that they build against. */
public final class DependencyOrder {
    private DependencyOrder() {}

    /** In a cycle nothing is free of waiting, and the one that waits for the fewest goes first. Ties keep their order. */
    public static List<String> of(Collection<String> sources, Function<String, Set<String>> needs) {
        Set<String> left = new LinkedHashSet<>(sources);
        List<String> ordered = new ArrayList<>();
        while (!left.isEmpty()) {
            String next = Collections.min(
                    left,
                    Comparator.comparingLong(source -> needs.apply(source).stream()
                            .filter(other -> !other.equals(source) && left.contains(other))
                            .count()));
            left.remove(next);
            ordered.add(next);
        }
        return ordered;
    }
}
