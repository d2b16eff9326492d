package org.rocmaudit.internal.place.assemble;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rocmaudit.internal.read.Content;

/**
 * The wheels that were given together, which pip would install into one directory. Each is judged beside those that
 * bear on it: what it can load, and what can load it. A tree of all of them for each would cost the square of their number.
 */
final class SitePackages {
    private final List<Content> members;
    private final int wheels;
    private final List<Footprint> footprints;
    private final IdentityHashMap<Content, Integer> numbers = new IdentityHashMap<>();
    private final Map<String, List<Integer>> holding = new HashMap<>();
    private final Map<String, List<Integer>> linking = new HashMap<>();
    private final Map<String, List<Integer>> hosting = new HashMap<>();
    private final List<Integer> everywhere = new ArrayList<>();

    /** Context is in every tree, but what it loads has to be there too. */
    SitePackages(List<Content> inputs, List<Content> context, Placement placement, List<String> libraryPath) {
        List<Content> given =
                inputs.stream().filter(Content.Wheel.class::isInstance).toList();
        wheels = given.size();
        members = wheels < 2
                ? List.of()
                : Stream.concat(given.stream(), context.stream()).toList();
        footprints = members.stream()
                .map(member -> Footprint.of(member.entries(), placement, libraryPath))
                .toList();
        for (int member = 0; member < members.size(); member++) {
            Footprint footprint = footprints.get(member);
            numbers.put(members.get(member), member);
            index(holding, footprint.places(), member);
            index(holding, footprint.names(), member);
            index(linking, footprint.linked(), member);
            if (member >= wheels || footprint.servesAll()) {
                everywhere.add(member);
            }
        }
        // A program may open a plug-in, which then has all that the program has loaded.
        IntStream.range(0, members.size())
                .filter(member -> footprints.get(member).hasProgram())
                .forEach(host -> reach(List.of(host), this::loadedBy, any -> true)
                        .forEach(loaded -> index(hosting, footprints.get(loaded).linked(), host)));
    }

    private static void index(Map<String, List<Integer>> index, Set<String> keys, int member) {
        keys.forEach(key -> index.computeIfAbsent(key, any -> new ArrayList<>()).add(member));
    }

    /** Two builds of one project are never installed together. */
    List<Content> beside(Content input) {
        Integer number = numbers.get(input);
        if (number == null || !(input instanceof Content.Wheel wheel)) {
            return List.of();
        }
        IntPredicate installable = member -> member >= wheels
                || !((Content.Wheel) members.get(member)).project().equals(wheel.project());
        Set<Integer> starts = new HashSet<>(reach(
                List.of(number),
                member -> having(linking, footprints.get(member).names()),
                installable));
        Stream.concat(
                        everywhere.stream(),
                        having(hosting, footprints.get(number).linked()))
                .filter(installable::test)
                .forEach(starts::add);
        return reach(starts, this::loadedBy, installable).headSet(wheels).stream()
                .filter(installable::test)
                .map(members::get)
                .toList();
    }

    private Stream<Integer> loadedBy(int member) {
        Footprint footprint = footprints.get(member);
        return Stream.concat(having(holding, footprint.searched()), having(holding, footprint.linked()));
    }

    private static Stream<Integer> having(Map<String, List<Integer>> index, Set<String> keys) {
        return keys.stream().flatMap(key -> index.getOrDefault(key, List.of()).stream());
    }

    private static SortedSet<Integer> reach(
            Collection<Integer> starts, IntFunction<Stream<Integer>> step, IntPredicate allowed) {
        SortedSet<Integer> reached = new TreeSet<>(starts);
        Deque<Integer> open = new ArrayDeque<>(starts);
        while (!open.isEmpty()) {
            step.apply(open.pop()).filter(allowed::test).filter(reached::add).forEach(open::add);
        }
        return reached;
    }
}
