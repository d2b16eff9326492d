package org.rocmaudit.internal.judge.loader;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One request for a library, and how it ended.
 *
 * @param attempts the places tried, kept only where nothing was found
 */
public record Need(
        LoadedObject requester, String name, @Nullable LoadedObject provider, List<Attempt> attempts) {
    public boolean isMissing() {
        return provider == null;
    }

    public boolean endsIn(Predicate<Attempt.Outcome> outcome) {
        return !attempts.isEmpty()
                && outcome.test(attempts.get(attempts.size() - 1).outcome());
    }

    /** The symbol versions that the provider lacks. ld.so only warns about one that has no versions at all. */
    public List<String> missingVersions() {
        List<String> defined =
                provider == null ? List.of() : provider.elf().linkage().versionsDefined();
        List<String> needed = requester.elf().linkage().versionsNeeded().getOrDefault(name, List.of());
        return defined.isEmpty() || defined.containsAll(needed)
                ? List.of()
                : needed.stream().filter(version -> !defined.contains(version)).toList();
    }

    /** The requests of these objects and, in turn, of their providers, leaving out those that are not followed. */
    public static List<Need> reachedFrom(Collection<LoadedObject> start, List<Need> needs, Predicate<Need> follow) {
        Map<LoadedObject, List<Need>> byRequester = needs.stream().collect(Collectors.groupingBy(Need::requester));
        Set<LoadedObject> seen = new HashSet<>(start);
        Deque<LoadedObject> open = new ArrayDeque<>(start);
        List<Need> reached = new ArrayList<>();
        while (!open.isEmpty()) {
            for (Need need : byRequester.getOrDefault(open.remove(), List.of())) {
                if (follow.test(need)) {
                    reached.add(need);
                    if (need.provider != null && seen.add(need.provider)) {
                        open.add(need.provider);
                    }
                }
            }
        }
        return reached;
    }

    /** Whether this request is the one that brought its provider into the process. */
    public boolean loadsProvider() {
        return provider != null && provider.loader() == requester;
    }
}
