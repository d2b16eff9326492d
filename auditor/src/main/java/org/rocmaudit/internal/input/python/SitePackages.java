package org.rocmaudit.internal.input.python;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.python.Footprint.Clue;
import org.rocmaudit.internal.input.python.Footprint.Kind;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;

/**
 * The wheels that were given together, which pip would install into one directory. Each is judged beside those that
 * bear on it: what it can load, and what can load it. A tree of all of them for each would cost the square of their number.
 */
public final class SitePackages {
    private final List<Content> members;
    private final int wheels;
    private final String top;
    private final List<Footprint> footprints;
    private final IdentityHashMap<Content, Integer> numbers = new IdentityHashMap<>();
    private final Map<String, NavigableSet<Integer>> holders = new HashMap<>();
    private final Map<Clue, Set<String>> paths = new HashMap<>();
    private final Map<String, List<Integer>> linkers = new HashMap<>();
    private final Map<String, List<Integer>> hosts = new HashMap<>();

    /** Context is in every tree, but what it loads has to be there too. */
    public SitePackages(List<Content> inputs, List<Content> context, Placement placement, List<String> libraryPath) {
        List<Content> given =
                inputs.stream().filter(Content.Wheel.class::isInstance).toList();
        wheels = given.size();
        members = wheels < 2
                ? List.of()
                : Stream.concat(given.stream(), context.stream()).toList();
        top = placement.at() == null ? "/" : PosixPath.clean(placement.at());
        footprints = members.stream()
                .map(member -> Footprint.of(placement.place(member.entries()), libraryPath))
                .toList();
        indexFiles();
        for (int member = 0; member < members.size(); member++) {
            int number = member;
            numbers.put(members.get(member), member);
            linked(member).forEach(name -> add(linkers, name, number));
            if (footprints.get(member).hasProgram()) {
                // A program may open a plug-in, which then has all that the program has loaded.
                reach(List.of(member), each -> foundBy(each, number, any -> true), any -> true).stream()
                        .flatMap(loaded -> footprints.get(loaded).needed().stream())
                        .distinct()
                        .forEach(name -> add(hosts, name, number));
            }
        }
    }

    private static void add(Map<String, List<Integer>> index, String name, int member) {
        index.computeIfAbsent(name, any -> new ArrayList<>()).add(member);
    }

    private void indexFiles() {
        Set<String> needed =
                footprints.stream().flatMap(each -> each.needed().stream()).collect(Collectors.toSet());
        for (int member = 0; member < members.size(); member++) {
            for (Entry entry : footprints.get(member).entries()) {
                String path = entry.path();
                while (!path.equals(top)
                        && holders.computeIfAbsent(path, any -> new TreeSet<>()).add(member)) {
                    offer(new Clue(Kind.DIRECTORY, path), path);
                    path = PosixPath.parent(path);
                }
                Stream.concat(
                                Footprint.leadsTo(entry),
                                Footprint.namesOf(entry)
                                        .filter(needed::contains)
                                        .map(name -> new Clue(Kind.NAME, name)))
                        .forEach(clue -> offer(clue, entry.path()));
                if (Footprint.isKernelFile(entry)) {
                    offerInDirectories(entry.path());
                }
            }
        }
        // A library that has no namesake is found by its name alone.
        needed.stream()
                .map(name -> paths.getOrDefault(new Clue(Kind.NAME, name), Set.of()))
                .filter(namesakes -> namesakes.size() > 1)
                .forEach(namesakes -> namesakes.forEach(this::offerInDirectories));
    }

    private void offer(Clue clue, String path) {
        paths.computeIfAbsent(clue, any -> new HashSet<>()).add(path);
    }

    /** Subdirectories are searched too, as glibc-hwcaps is; but not those of the top, which are all the packages. */
    private void offerInDirectories(String file) {
        String directory = PosixPath.parent(file);
        do {
            offer(new Clue(Kind.DIRECTORY, directory), file);
            directory = PosixPath.parent(directory);
        } while (directory.length() > top.length());
    }

    /** Two builds of one project are never installed together. */
    public List<Content> beside(Content input) {
        Integer subject = numbers.get(input);
        if (subject == null || !(input instanceof Content.Wheel wheel)) {
            return List.of();
        }
        IntPredicate installable = member -> member >= wheels
                || !((Content.Wheel) members.get(member)).project().equals(wheel.project());
        Set<Integer> starts =
                reach(List.of(subject), member -> among(linkers, footprints.get(member).names().stream()), installable);
        Stream.concat(IntStream.range(wheels, members.size()).boxed(), among(hosts, linked(subject)))
                .filter(installable::test)
                .forEach(starts::add);
        return reach(starts, member -> foundBy(member, subject, installable), installable)
                .headSet(wheels, false)
                .stream()
                .filter(installable::test)
                .map(members::get)
                .toList();
    }

    /** The libraries that it needs and that only others hold. */
    private Stream<String> linked(int member) {
        return footprints.get(member).sought().stream()
                .filter(clue -> clue.kind() == Kind.NAME && paths.containsKey(clue))
                .map(Clue::text);
    }

    /** The subject's own file hides all others at its path. For a directory to exist, any one wheel will do. */
    private Stream<Integer> foundBy(int member, int subject, IntPredicate installable) {
        return footprints.get(member).sought().stream()
                .flatMap(clue -> paths.getOrDefault(clue, Set.of()).stream()
                        .flatMap(path -> Stream.ofNullable(holders.get(path))
                                .filter(having -> !having.contains(subject))
                                .flatMap(Set::stream)
                                .filter(installable::test)
                                .limit(path.equals(clue.text()) ? 1 : Long.MAX_VALUE)));
    }

    private static Stream<Integer> among(Map<String, List<Integer>> index, Stream<String> names) {
        return names.flatMap(name -> index.getOrDefault(name, List.of()).stream());
    }

    private static NavigableSet<Integer> reach(
            Collection<Integer> starts, IntFunction<Stream<Integer>> step, IntPredicate allowed) {
        NavigableSet<Integer> reached = new TreeSet<>(starts);
        Deque<Integer> open = new ArrayDeque<>(starts);
        while (!open.isEmpty()) {
            step.apply(open.pop()).filter(allowed::test).filter(reached::add).forEach(open::add);
        }
        return reached;
    }
}
