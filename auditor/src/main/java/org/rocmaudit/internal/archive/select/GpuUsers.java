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
import org.rocmaudit.internal.audit.report.FrontendPackage.Route;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.target.RuntimePart;

/** Finds the packages of an index that have to do with AMD GPUs, by following dependencies backwards from ROCm. */
public final class GpuUsers {
    /**
     * A library with more users than this, direct or indirect, is general-purpose. That it can use a GPU says nothing
     * about its users: UCX can, and through it all of MPI would qualify.
     */
    private static final int GENERAL_PURPOSE_USERS = 100;

    private final List<Stanza> packages;
    private final Predicate<Stanza> hasField;
    /** For each package name, the packages that depend on it directly. */
    private final Map<String, List<Stanza>> users;

    private final Set<String> rocmLibraries;
    private final SortedSet<String> generalPurpose = new TreeSet<>();
    /** The packages with a dependency path to ROCm that does not pass through a general-purpose library. */
    private final Set<String> reachingRocm;

    /** The supporting packages are not chosen themselves, but a path to ROCm may lead through them. */
    public GpuUsers(List<Stanza> packages, List<Stanza> supporting, Predicate<Stanza> hasField) {
        this.packages = packages;
        this.hasField = hasField;
        users = usersByName(
                Stream.concat(packages.stream(), supporting.stream()).toList());
        rocmLibraries = new HashSet<>(users.keySet());
        packages.forEach(listed -> rocmLibraries.add(listed.packageName()));
        rocmLibraries.removeIf(name -> !isRocmLibrary(name));
        reachingRocm = withUsers(rocmLibraries, Integer.MAX_VALUE, this::followOrNoteAsGeneralPurpose);
    }

    private boolean followOrNoteAsGeneralPurpose(Stanza user) {
        if (isRocmLibrary(user.packageName()) || hasField.test(user) || hasFewUsers(user.packageName())) {
            return true;
        }
        generalPurpose.add(user.packageName());
        return false;
    }

    private boolean hasFewUsers(String name) {
        return withUsers(Set.of(name), GENERAL_PURPOSE_USERS, any -> true).size() <= GENERAL_PURPOSE_USERS;
    }

    private boolean showsSignOfRocm(Stanza listed) {
        return reachingRocm.contains(listed.packageName()) || hasField.test(listed) || usesDeviceLibrary(listed);
    }

    /** The source packages that are about ROCm, by one of their binaries or by their maintainer. */
    public SortedSet<String> sources() {
        return packages.stream()
                .filter(listed ->
                        showsSignOfRocm(listed) || listed.text("maintainer").contains("ROCm"))
                .map(Stanza::sourceName)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Goes by the package's own entry alone, so it works for an architecture whose index was read only in part. */
    public boolean isBuiltWithRocm(Stanza listed) {
        return hasField.test(listed)
                || usesDeviceLibrary(listed)
                || dependencies(listed).stream().anyMatch(GpuUsers::isRocmLibrary);
    }

    SortedSet<String> generalPurpose() {
        return generalPurpose;
    }

    Set<String> reachingRocmByAnyPath() {
        return withUsers(rocmLibraries, Integer.MAX_VALUE, any -> true);
    }

    /**
     * For each package that does not use a GPU itself, the routes to the backends that do so for it. Backends that it
     * depends on come first. Only a package without any gets those that it or a dependency recommends or suggests.
     */
    public SortedMap<String, List<Route>> routes() {
        Map<String, Stanza> rocmPackages = newestRocmPackages();
        SortedMap<String, List<Route>> routes = new TreeMap<>();
        Set<String> withGpuCode = new HashSet<>();
        for (Stanza listed : rocmPackages.values()) {
            String name = listed.packageName();
            List<Route> required = backends(new Route(name, "depends", name), rocmPackages, new HashSet<>());
            if (!required.isEmpty()) {
                withGpuCode.add(name);
                if (!usesGpuItself(listed)) {
                    routes.put(name, required);
                }
            }
        }
        for (Stanza owner : packages) {
            if (withGpuCode.contains(owner.packageName()) || isRocmLibrary(owner.packageName())) {
                continue;
            }
            List<Route> optional = optionalBackends(owner, rocmPackages);
            if (optional.isEmpty()) {
                continue;
            }
            for (String frontend : withUsersIfFew(owner.packageName())) {
                if (!withGpuCode.contains(frontend)) {
                    routes.merge(frontend, optional, GpuUsers::union);
                }
            }
        }
        return routes;
    }

    private Map<String, Stanza> newestRocmPackages() {
        BinaryOperator<Stanza> newer =
                BinaryOperator.maxBy(Comparator.comparing(Stanza::version, DebianVersion::compare));
        return packages.stream()
                .filter(listed -> showsSignOfRocm(listed) && !generalPurpose.contains(listed.packageName()))
                .collect(Collectors.toMap(Stanza::packageName, listed -> listed, newer));
    }

    private Set<String> withUsersIfFew(String name) {
        return hasFewUsers(name) ? withUsers(Set.of(name), Integer.MAX_VALUE, any -> true) : Set.of(name);
    }

    private static List<Route> union(List<Route> first, List<Route> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private List<Route> optionalBackends(Stanza owner, Map<String, Stanza> rocmPackages) {
        List<Route> routes = new ArrayList<>(0);
        for (String relation : List.of("recommends", "suggests")) {
            for (String name : Relation.names(owner.text(relation))) {
                if (rocmPackages.containsKey(name)) {
                    routes.addAll(
                            backends(new Route(name, relation, owner.packageName()), rocmPackages, new HashSet<>()));
                }
            }
        }
        return routes;
    }

    /** The route itself if its package uses a GPU, or else the routes to the nearest dependencies that do. */
    private List<Route> backends(Route route, Map<String, Stanza> rocmPackages, Set<String> seen) {
        Stanza listed = rocmPackages.get(route.name());
        if (listed == null || !seen.add(route.name())) {
            return List.of();
        }
        if (usesGpuItself(listed)) {
            return List.of(route);
        }
        List<Route> routes = new ArrayList<>();
        for (String name : dependencies(listed)) {
            routes.addAll(backends(new Route(name, route.relation(), route.of()), rocmPackages, seen));
        }
        return routes;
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
                        .filter(rocmLibraries::contains)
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
        for (Map.Entry<String, Set<String>> virtual : providers.entrySet()) {
            if (virtual.getValue().size() == 1) {
                String provider = virtual.getValue().iterator().next();
                List<Stanza> usersOfVirtual = List.copyOf(users.getOrDefault(virtual.getKey(), List.of()));
                users.computeIfAbsent(provider, name -> new ArrayList<>()).addAll(usersOfVirtual);
            }
        }

        return users;
    }

    /**
     * The given names, and those of the packages that depend on them, directly or not.
     *
     * @param limit the search stops once it has found more names than this
     * @param follow whether the users of a package that was found count too
     */
    private Set<String> withUsers(Set<String> start, int limit, Predicate<Stanza> follow) {
        Set<String> reached = new HashSet<>(start);
        Deque<String> queue = new ArrayDeque<>(start);
        while (!queue.isEmpty() && reached.size() <= limit) {
            for (Stanza user : users.getOrDefault(queue.remove(), List.of())) {
                if (reached.add(user.packageName()) && follow.test(user)) {
                    queue.add(user.packageName());
                }
            }
        }
        return reached;
    }
}
