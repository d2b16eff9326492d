package org.rocmaudit.internal.archive.transition;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Sorts source packages so that each comes after those that it builds against. */
final class DependencyOrder {
    private DependencyOrder() {}

    static List<String> of(Collection<String> sources, Function<String, Set<String>> buildsAgainst) {
        return of(sources, buildsAgainst, any -> Set.of());
    }

    /**
     * Build dependencies can form cycles. A cycle is started once it waits for nothing outside itself, with the member
     * that waits for the fewest others. Ties keep their order.
     *
     * @param cannotBuildWithout the part of {@code buildsAgainst} for which the suite's present version will not do
     */
    static List<String> of(
            Collection<String> sources,
            Function<String, Set<String>> buildsAgainst,
            Function<String, Set<String>> cannotBuildWithout) {
        Set<String> remaining = new LinkedHashSet<>(sources);
        Comparator<String> leastWaiting = Comparator.comparingLong(
                        (String source) -> countWaits(source, cannotBuildWithout, remaining))
                .thenComparingLong(source -> countWaits(source, buildsAgainst, remaining));
        List<String> ordered = new ArrayList<>();
        while (!remaining.isEmpty()) {
            Map<String, Set<String>> closures = new HashMap<>();
            remaining.forEach(source -> closures.put(source, closure(source, buildsAgainst, remaining)));
            String next = remaining.stream()
                    .filter(source -> waitsOnlyForItsCycle(source, closures))
                    .min(leastWaiting)
                    .orElseThrow();
            remaining.remove(next);
            ordered.add(next);
        }
        return ordered;
    }

    private static boolean waitsOnlyForItsCycle(String source, Map<String, Set<String>> closures) {
        return closures.getOrDefault(source, Set.of()).stream()
                .allMatch(other -> closures.getOrDefault(other, Set.of()).contains(source));
    }

    private static long countWaits(String source, Function<String, Set<String>> edges, Set<String> remaining) {
        return edges.apply(source).stream()
                .filter(other -> !other.equals(source) && remaining.contains(other))
                .count();
    }

    /** The source itself, and all the remaining ones that it builds against, directly or not. */
    private static Set<String> closure(String start, Function<String, Set<String>> edges, Set<String> remaining) {
        Set<String> reached = new HashSet<>(Set.of(start));
        Deque<String> queue = new ArrayDeque<>(reached);
        while (!queue.isEmpty()) {
            for (String other : edges.apply(queue.remove())) {
                if (remaining.contains(other) && reached.add(other)) {
                    queue.add(other);
                }
            }
        }
        return reached;
    }
}
