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

/** Puts source packages after those that they build against. */
public final class DependencyOrder {
    private DependencyOrder() {}

    public static List<String> of(Collection<String> sources, Function<String, Set<String>> needs) {
        return of(sources, needs, any -> Set.of());
    }

    /**
     * A cycle is entered once it waits for nothing else, by the member that waits least. Ties keep their order.
     *
     * @param requires those of a source's needs without which it cannot be built at all
     */
    public static List<String> of(
            Collection<String> sources, Function<String, Set<String>> needs, Function<String, Set<String>> requires) {
        Set<String> left = new LinkedHashSet<>(sources);
        List<String> ordered = new ArrayList<>();
        while (!left.isEmpty()) {
            Map<String, Set<String>> reach = new HashMap<>();
            left.forEach(source -> reach.put(source, reached(source, needs, left)));
            String next = left.stream()
                    .filter(source -> reach.getOrDefault(source, Set.of()).stream()
                            .allMatch(
                                    other -> reach.getOrDefault(other, Set.of()).contains(source)))
                    .min(Comparator.comparingLong((String source) -> waits(source, requires, left))
                            .thenComparingLong(source -> waits(source, needs, left)))
                    .orElseThrow();
            left.remove(next);
            ordered.add(next);
        }
        return ordered;
    }

    private static long waits(String source, Function<String, Set<String>> needs, Set<String> left) {
        return needs.apply(source).stream()
                .filter(other -> !other.equals(source) && left.contains(other))
                .count();
    }

    private static Set<String> reached(String start, Function<String, Set<String>> needs, Set<String> left) {
        Set<String> reached = new HashSet<>(Set.of(start));
        for (Deque<String> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
            needs.apply(open.remove()).stream()
                    .filter(other -> left.contains(other) && reached.add(other))
                    .forEach(open::add);
        }
        return reached;
    }
}
