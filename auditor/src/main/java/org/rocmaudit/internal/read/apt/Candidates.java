package org.rocmaudit.internal.read.apt;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.RocmField;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.read.deb.Relation;
import org.rocmaudit.internal.text.Glob;
import org.rocmaudit.internal.text.Words;

/**
 * The packages worth reading, chosen from the index alone.
 *
 * @param passedOver each reason with the number of packages left out for it
 */
public record Candidates(List<Stanza> chosen, SortedMap<String, Integer> passedOver) {
    public static final String OTHER_SHARD = "in another shard";

    /**
     * A library with more users than this is general-purpose, as UCX under Open MPI is: that it can use a GPU says
     * nothing about them.
     */
    private static final int GENERAL_PURPOSE_USERS = 100;

    public static Candidates of(Repository repository, Scope scope) {
        List<Stanza> packages = repository.packages();
        Map<String, List<Stanza>> users = usersByName(Stream.concat(packages.stream(), repository.supporting().stream())
                .toList());
        Set<String> roots = new HashSet<>(users.keySet());
        packages.forEach(each -> roots.add(each.packageName()));
        roots.removeIf(name -> !isRocmLibrary(name));
        SortedSet<String> generalPurpose = new TreeSet<>();
        Set<String> near = reach(roots, users, Integer.MAX_VALUE, user -> {
            boolean specific = isRocmLibrary(user.packageName())
                    || hasField(user, scope)
                    || reach(Set.of(user.packageName()), users, GENERAL_PURPOSE_USERS, any -> true)
                                    .size()
                            <= GENERAL_PURPOSE_USERS;
            if (!specific) {
                generalPurpose.add(user.packageName());
            }
            return specific;
        });
        Set<String> far = reach(roots, users, Integer.MAX_VALUE, any -> true);
        List<Stanza> chosen = new ArrayList<>();
        SortedMap<String, Integer> passedOver = new TreeMap<>();
        for (Stanza listed : packages) {
            String name = listed.packageName();
            String reason = null;
            if (!scope.names().isEmpty() && !Glob.anyMatches(scope.names(), name)) {
                reason = "not matched by --package";
            } else if (!scope.all() && !near.contains(name) && !hasField(listed, scope) && !usesDeviceLibrary(listed)) {
                reason = far.contains(name)
                        ? "reach ROCm only through a general-purpose library (" + Words.firstFew(generalPurpose) + ")"
                        : "no field, no dependency on ROCm and no device library in Built-Using";
            } else if (scope.shard() != null && !scope.shard().holds(listed)) {
                reason = OTHER_SHARD;
            }
            if (reason == null) {
                chosen.add(listed);
            } else {
                passedOver.merge(reason, 1, Integer::sum);
            }
        }
        chosen.sort(Comparator.comparing(Stanza::packageName));
        return new Candidates(chosen, passedOver);
    }

    private static boolean isRocmLibrary(String name) {
        return LibraryRole.ofPackage(name).stream().anyMatch(LibraryRole::isRocm);
    }

    private static boolean hasField(Stanza listed, Scope scope) {
        return scope.field() != null ? listed.get(scope.field()).isPresent() : RocmField.isIn(listed);
    }

    private static boolean usesDeviceLibrary(Stanza listed) {
        for (String field : List.of("built-using", "static-built-using")) {
            for (String source : Relation.names(listed.text(field))) {
                if (LibraryRole.ofPackage(source).contains(LibraryRole.DEVICE)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A virtual name with several providers, such as opencl-icd, is no path to any one of them. */
    private static Map<String, List<Stanza>> usersByName(List<Stanza> packages) {
        Map<String, Set<String>> providers = new HashMap<>();
        for (Stanza listed : packages) {
            for (String provided : Relation.names(listed.text("provides"))) {
                providers.computeIfAbsent(provided, name -> new HashSet<>()).add(listed.packageName());
            }
        }
        Map<String, List<Stanza>> users = new HashMap<>();
        for (Stanza listed : packages) {
            for (String needed : Relation.names(listed.text("pre-depends") + "," + listed.text("depends"))) {
                users.computeIfAbsent(needed, name -> new ArrayList<>()).add(listed);
            }
        }
        providers.forEach((virtual, offering) -> {
            if (offering.size() == 1) {
                List<Stanza> through = List.copyOf(users.getOrDefault(virtual, List.of()));
                users.computeIfAbsent(offering.iterator().next(), name -> new ArrayList<>())
                        .addAll(through);
            }
        });
        return users;
    }

    /** The names given and the packages that depend on them, going on through those that the test accepts. */
    private static Set<String> reach(
            Set<String> start, Map<String, List<Stanza>> users, int enough, Predicate<Stanza> goOn) {
        Set<String> reached = new HashSet<>(start);
        Deque<String> open = new ArrayDeque<>(start);
        while (!open.isEmpty() && reached.size() <= enough) {
            for (Stanza user : users.getOrDefault(open.remove(), List.of())) {
                if (reached.add(user.packageName()) && goOn.test(user)) {
                    open.add(user.packageName());
                }
            }
        }
        return reached;
    }
}
