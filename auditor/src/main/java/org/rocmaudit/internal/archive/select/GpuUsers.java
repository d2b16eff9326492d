package org.rocmaudit.internal.archive.select;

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
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.target.RuntimePart;

/** Which packages of an index have to do with AMD GPUs, and how the others lead to them. */
public final class GpuUsers {
    /**
     * A library with more users than this is general-purpose, as UCX under Open MPI is: that it can use a GPU says
     * nothing about them.
     */
    private static final int GENERAL_PURPOSE_USERS = 100;

    private final List<Stanza> packages;
    private final Predicate<Stanza> hasField;
    private final Map<String, List<Stanza>> users;
    private final Set<String> roots;
    private final SortedSet<String> generalPurpose = new TreeSet<>();
    private final Set<String> near;

    /** The supporting packages only carry paths from the others to ROCm. */
    public GpuUsers(List<Stanza> packages, List<Stanza> supporting, Predicate<Stanza> hasField) {
        this.packages = packages;
        this.hasField = hasField;
        users = usersByName(
                Stream.concat(packages.stream(), supporting.stream()).toList());
        roots = new HashSet<>(users.keySet());
        packages.forEach(each -> roots.add(each.packageName()));
        roots.removeIf(name -> !isRocmLibrary(name));
        near = reach(roots, Integer.MAX_VALUE, user -> {
            boolean specific =
                    isRocmLibrary(user.packageName()) || hasField.test(user) || hasFewUsers(user.packageName());
            if (!specific) {
                generalPurpose.add(user.packageName());
            }
            return specific;
        });
    }

    private boolean hasFewUsers(String name) {
        return reach(Set.of(name), GENERAL_PURPOSE_USERS, any -> true).size() <= GENERAL_PURPOSE_USERS;
    }

    /** Whether it has the field, a device library in Built-Using, or a dependency path to a ROCm library. */
    public boolean includes(Stanza listed) {
        return near.contains(listed.packageName()) || hasField.test(listed) || usesDeviceLibrary(listed);
    }

    /** The source packages that are about ROCm, by one of their binaries or by their maintainer. */
    public SortedSet<String> sources() {
        return packages.stream()
                .filter(listed -> includes(listed) || listed.text("maintainer").contains("ROCm"))
                .map(Stanza::sourceName)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether its own entry shows that it was built with ROCm, on whichever architecture. */
    public boolean isBuiltWithRocm(Stanza listed) {
        return hasField.test(listed)
                || usesDeviceLibrary(listed)
                || dependencies(listed).stream().anyMatch(GpuUsers::isRocmLibrary);
    }

    SortedSet<String> generalPurpose() {
        return generalPurpose;
    }

    /** Those that reach ROCm by any path at all. */
    Set<String> far() {
        return reach(roots, Integer.MAX_VALUE, any -> true);
    }

    /** For each package that does not use a GPU itself, those that do it for it. */
    public SortedMap<String, List<FrontendPackage.Route>> routes() {
        Map<String, Stanza> included = new HashMap<>();
        packages.stream()
                .filter(this::includes)
                .filter(listed -> !generalPurpose.contains(listed.packageName()))
                .forEach(listed -> included.merge(
                        listed.packageName(),
                        listed,
                        BinaryOperator.maxBy(Comparator.comparing(Stanza::version, DebianVersion::compare))));
        SortedMap<String, List<FrontendPackage.Route>> routes = new TreeMap<>();
        included.forEach((name, listed) -> {
            List<FrontendPackage.Route> direct = usesGpuItself(listed)
                    ? List.of()
                    : nearest(new FrontendPackage.Route(name, "depends", name), included, new HashSet<>());
            if (!direct.isEmpty()) {
                routes.put(name, direct);
            }
        });
        Set<String> served = new HashSet<>(routes.keySet());
        included.values().stream().filter(this::usesGpuItself).forEach(listed -> served.add(listed.packageName()));
        for (Stanza owner : packages) {
            List<FrontendPackage.Route> optional =
                    served.contains(owner.packageName()) || isRocmLibrary(owner.packageName())
                            ? List.of()
                            : optional(owner, included);
            Set<String> leading = optional.isEmpty() || !hasFewUsers(owner.packageName())
                    ? Set.of(owner.packageName())
                    : reach(Set.of(owner.packageName()), Integer.MAX_VALUE, any -> true);
            for (String name : optional.isEmpty() ? Set.<String>of() : leading) {
                if (!served.contains(name)) {
                    routes.merge(
                            name,
                            optional,
                            (known, more) -> Stream.concat(known.stream(), more.stream())
                                    .distinct()
                                    .toList());
                }
            }
        }
        return routes;
    }

    private List<FrontendPackage.Route> optional(Stanza owner, Map<String, Stanza> included) {
        List<FrontendPackage.Route> routes = new ArrayList<>(0);
        for (String relation : List.of("recommends", "suggests")) {
            for (String name : Relation.names(owner.text(relation))) {
                if (included.containsKey(name)) {
                    routes.addAll(nearest(
                            new FrontendPackage.Route(name, relation, owner.packageName()), included, new HashSet<>()));
                }
            }
        }
        return routes;
    }

    /** The package itself if it uses a GPU, or else those of its dependencies that do. */
    private List<FrontendPackage.Route> nearest(
            FrontendPackage.Route start, Map<String, Stanza> included, Set<String> seen) {
        Stanza listed = included.get(start.name());
        if (listed == null || !seen.add(start.name())) {
            return List.of();
        }
        if (usesGpuItself(listed)) {
            return List.of(start);
        }
        return dependencies(listed).stream()
                .flatMap(name ->
                        nearest(new FrontendPackage.Route(name, start.relation(), start.of()), included, seen).stream())
                .toList();
    }

    /** A runtime has no kernels to ask about, and neither has a tool that only monitors the GPU. */
    private boolean usesGpuItself(Stanza listed) {
        Set<LibraryRole> roles = LibraryRole.ofPackage(listed.packageName());
        if (listed.isDevelopment()
                || listed.architecture().equals("all")
                || roles.contains(LibraryRole.RUNTIME)
                || roles.contains(LibraryRole.COMPILER)) {
            return false;
        }
        return hasField.test(listed)
                || usesDeviceLibrary(listed)
                || roles.contains(LibraryRole.COMPUTE)
                || dependencies(listed).stream()
                        .filter(roots::contains)
                        .anyMatch(name -> name.startsWith(RuntimePart.HIP.library())
                                || LibraryRole.ofPackage(name).contains(LibraryRole.COMPUTE));
    }

    private static List<String> dependencies(Stanza listed) {
        return Relation.names(listed.text("pre-depends") + "," + listed.text("depends"));
    }

    private static boolean isRocmLibrary(String name) {
        return LibraryRole.ofPackage(name).stream().anyMatch(LibraryRole::isRocm);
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
        Map<String, List<Stanza>> users = new HashMap<>();
        for (Stanza listed : packages) {
            for (String provided : Relation.names(listed.text("provides"))) {
                providers.computeIfAbsent(provided, name -> new HashSet<>()).add(listed.packageName());
            }
            for (String needed : dependencies(listed)) {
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
    private Set<String> reach(Set<String> start, int enough, Predicate<Stanza> goOn) {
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
