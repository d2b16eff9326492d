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
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.python.Footprint.Kind;
import org.rocmaudit.internal.input.python.Footprint.Lookup;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Surroundings;

/**
 * Chooses the wheels that go into the tree of an audited wheel. pip would install all wheels of a run into one
 * directory, but a tree of all for each would cost the square of their number. So a wheel gets only its neighbours: the
 * wheels that can load it, and those whose files it or they can find.
 */
public final class SitePackages {
    /**
     * The audited wheels, and then the context. The context is in every tree anyway, but the wheels that it loads have
     * to be there too. Each integer in this class is an index into this list.
     */
    private final List<Content> members = new ArrayList<>();

    private final int wheelCount;
    private final String top;
    private final boolean hasGpuWheel;
    private final List<Footprint> footprints = new ArrayList<>();
    private final IdentityHashMap<Content, Integer> indexes = new IdentityHashMap<>();
    private final Map<String, SortedSet<Integer>> ownersByPath = new HashMap<>();
    private final Map<Lookup, Set<String>> pathsByLookup = new HashMap<>();

    /** For the name of a library, the members that need it from another member. */
    private final Map<String, List<Integer>> importers = new HashMap<>();

    /** For the name of a library, the members whose process may have loaded it by the time that it opens a plug-in. */
    private final Map<String, List<Integer>> hosts = new HashMap<>();

    public SitePackages(List<Content> inputs, List<Content> context, Placement placement, List<String> libraryPath) {
        List<Content> wheels =
                inputs.stream().filter(Content.Wheel.class::isInstance).toList();
        wheelCount = wheels.size();
        hasGpuWheel = wheels.stream().anyMatch(SitePackages::hasKernels);
        top = placement.at() == null ? "/" : PosixPath.clean(placement.at());
        if (wheelCount < 2) {
            return;
        }
        members.addAll(wheels);
        members.addAll(context);
        Set<String> needed = new HashSet<>();
        for (Content member : members) {
            Footprint footprint = Footprint.of(placement.place(member.entries()), libraryPath);
            indexes.put(member, footprints.size());
            footprints.add(footprint);
            needed.addAll(footprint.needed());
        }
        indexFiles(needed);
        for (int member = 0; member < members.size(); member++) {
            indexLibraryUse(member);
        }
    }

    private void indexFiles(Set<String> neededLibraries) {
        for (int member = 0; member < members.size(); member++) {
            for (Entry entry : footprints.get(member).entries()) {
                indexOwner(entry.path(), member);
                indexFile(entry, neededLibraries);
            }
        }
        // A library whose name is unique is found by that name. Where several share one, the directory matters too.
        for (String name : neededLibraries) {
            Set<String> namesakes = pathsByLookup.getOrDefault(new Lookup(Kind.NAME, name), Set.of());
            if (namesakes.size() > 1) {
                namesakes.forEach(this::indexByDirectories);
            }
        }
    }

    /** Notes that the member has this file, and each directory above it. */
    private void indexOwner(String file, int member) {
        String path = file;
        while (!path.equals(top)
                && ownersByPath.computeIfAbsent(path, key -> new TreeSet<>()).add(member)) {
            index(new Lookup(Kind.DIRECTORY, path), path);
            path = PosixPath.parent(path);
        }
    }

    private void indexFile(Entry entry, Set<String> neededLibraries) {
        String path = entry.path();
        Footprint.perTarget(entry).ifPresent(lookup -> index(lookup, path));
        if (Footprint.concernsEveryWheel(entry)) {
            index(Lookup.ALWAYS, path);
        }
        if (Footprint.isKernelFile(entry)) {
            index(Lookup.KERNEL_FILES, path);
            indexByDirectories(path);
        }
        for (String name : Footprint.namesOf(entry)) {
            if (neededLibraries.contains(name)) {
                index(new Lookup(Kind.NAME, name), path);
            }
        }
    }

    /**
     * A search of a directory also finds files below it, as ld.so does in glibc-hwcaps. A search of the top does not,
     * or it would find every wheel.
     */
    private void indexByDirectories(String file) {
        String directory = PosixPath.parent(file);
        do {
            index(new Lookup(Kind.DIRECTORY, directory), file);
            directory = PosixPath.parent(directory);
        } while (directory.length() > top.length());
    }

    private void index(Lookup lookup, String path) {
        pathsByLookup.computeIfAbsent(lookup, key -> new HashSet<>()).add(path);
    }

    private void indexLibraryUse(int member) {
        for (String library : importsOf(member)) {
            importers.computeIfAbsent(library, key -> new ArrayList<>()).add(member);
        }
        if (footprints.get(member).mayHost()) {
            Set<String> loaded = new HashSet<>();
            for (int reached : reachable(List.of(member), each -> foundBy(each, member, any -> true))) {
                loaded.addAll(footprints.get(reached).needed());
            }
            loaded.forEach(library ->
                    hosts.computeIfAbsent(library, key -> new ArrayList<>()).add(member));
        }
    }

    /** Null for an input that is no wheel. */
    public Surroundings.@Nullable WheelInfo infoOf(Content input) {
        return input instanceof Content.Wheel wheel
                ? new Surroundings.WheelInfo(wheel.platformTags(), hasGpuWheel && !hasKernels(wheel))
                : null;
    }

    private static boolean hasKernels(Content wheel) {
        return wheel.entries().stream()
                .map(Entry::facts)
                .anyMatch(facts -> facts != null
                        && (facts.kpack() != null || facts.code().stream().anyMatch(CodeGroup::hasAmdKernels)));
    }

    /** Empty for an input that is no wheel, or the only one. */
    public List<Content> neighboursOf(Content input) {
        Integer subject = indexes.get(input);
        if (subject == null || !(input instanceof Content.Wheel wheel)) {
            return List.of();
        }
        // Two builds of one project are never installed together.
        IntPredicate installable = member -> member >= wheelCount
                || !((Content.Wheel) members.get(member)).project().equals(wheel.project());
        // Loading may start in the subject, in a member that imports from it, in a host of it or in the context.
        Set<Integer> starts = reachable(
                List.of(subject), member -> membersFor(footprints.get(member).provided(), importers, installable));
        starts.addAll(membersFor(importsOf(subject), hosts, installable));
        IntStream.range(wheelCount, members.size()).forEach(starts::add);
        return reachable(starts, member -> foundBy(member, subject, installable)).stream()
                .filter(member -> member < wheelCount && installable.test(member))
                .map(members::get)
                .toList();
    }

    /** The names of the libraries that a member needs, and that only other members have. */
    private List<String> importsOf(int member) {
        return footprints.get(member).lookups().stream()
                .filter(lookup -> lookup.kind() == Kind.NAME && pathsByLookup.containsKey(lookup))
                .map(Lookup::key)
                .toList();
    }

    /** The members whose files the lookups of {@code member} find, in the tree of {@code subject}. */
    private List<Integer> foundBy(int member, int subject, IntPredicate installable) {
        List<Integer> found = new ArrayList<>();
        for (Lookup lookup : footprints.get(member).lookups()) {
            for (String path : pathsByLookup.getOrDefault(lookup, Set.of())) {
                Set<Integer> owners = ownersByPath.get(path);
                // The subject's own file hides all others at its path.
                if (owners != null && !owners.contains(subject)) {
                    // The searched directory itself only has to exist, and any one wheel will do for that.
                    int wanted = path.equals(lookup.key()) ? 1 : owners.size();
                    owners.stream().filter(installable::test).limit(wanted).forEach(found::add);
                }
            }
        }
        return found;
    }

    private static List<Integer> membersFor(
            Collection<String> libraries, Map<String, List<Integer>> byLibrary, IntPredicate installable) {
        return libraries.stream()
                .flatMap(library -> byLibrary.getOrDefault(library, List.of()).stream())
                .filter(installable::test)
                .toList();
    }

    /** The starts and every member that repeated steps lead to, in ascending order. */
    private static Set<Integer> reachable(Collection<Integer> starts, IntFunction<List<Integer>> step) {
        Set<Integer> reached = new TreeSet<>(starts);
        Deque<Integer> pending = new ArrayDeque<>(starts);
        while (!pending.isEmpty()) {
            for (Integer next : step.apply(pending.remove())) {
                if (reached.add(next)) {
                    pending.add(next);
                }
            }
        }
        return reached;
    }
}
