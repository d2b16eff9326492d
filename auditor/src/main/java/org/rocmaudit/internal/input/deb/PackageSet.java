package org.rocmaudit.internal.input.deb;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.subject.Dependencies;

/**
 * Tells what apt would install with a package, or why it cannot. Versions, alternatives, Provides, Multi-Arch, Breaks,
 * Conflicts and the essential packages all count.
 */
public final class PackageSet {
    private final Map<String, List<Offer>> offers = new HashMap<>();
    private final SortedSet<String> essentialNames = new TreeSet<>();
    private final BiPredicate<PackageSet, String> mayComeFromElsewhere;
    private final Map<String, Map<Stanza, Candidate>> candidatesByArchitecture = new HashMap<>();
    private final Map<String, List<Candidate>> baseSystems = new HashMap<>();
    private final Map<Candidate, Boolean> isInstallable = new HashMap<>();

    /** A package under its own name ({@code real}) or under a name in its Provides, with the version of that name. */
    private record Offer(Stanza control, String version, boolean real, boolean lastResort) {}

    /**
     * A dependency that cannot be met.
     *
     * @param clash why the package that meets it cannot be installed with the others; null if no package meets it
     */
    public record Unsatisfied(
            Stanza owner,
            List<Relation> alternatives,
            @Nullable String clash) {
        public String relation() {
            return alternatives.stream().map(Relation::toString).collect(joining(" | "));
        }

        public Dependencies.Unsatisfiable blamedOn(Dependencies.Blame cause) {
            return new Dependencies.Unsatisfiable(owner.packageName(), relation(), clash, cause);
        }

        /** As in "librocblas4 needs libamdhip64-6 (>= 6.4)". */
        @Override
        public String toString() {
            return blamedOn(Dependencies.Blame.OWN_RELATION).toString();
        }
    }

    /**
     * What installing a package comes to.
     *
     * @param dependencies the packages that it would pull in, nearest first
     * @param absent the dependencies that a package from elsewhere has to meet
     * @param broken the dependencies that keep it from being installed; empty if it can be
     */
    public record Resolution(List<Stanza> dependencies, List<Unsatisfied> absent, List<Unsatisfied> broken) {
        public List<Unsatisfied> unsatisfied() {
            return Stream.concat(broken.stream(), absent.stream()).toList();
        }
    }

    /** For some packages that are at hand. Whatever they lack may come from elsewhere. */
    public PackageSet(Collection<Stanza> packages) {
        this(packages, List.of(), (set, name) -> true);
    }

    /**
     * For a repository.
     *
     * @param lastResorts are chosen only where none of {@code packages} will do
     * @param mayComeFromElsewhere whether a dependency on this name is no fault if nothing in the set meets it
     */
    public PackageSet(
            Collection<Stanza> packages,
            Collection<Stanza> lastResorts,
            BiPredicate<PackageSet, String> mayComeFromElsewhere) {
        this.mayComeFromElsewhere = mayComeFromElsewhere;
        packages.forEach(control -> add(control, false));
        lastResorts.forEach(control -> add(control, true));
    }

    private void add(Stanza control, boolean lastResort) {
        offer(control.packageName(), new Offer(control, control.version(), true, lastResort));
        for (List<Relation> provided : Relation.parseField(control.text("provides"))) {
            offer(provided.get(0).name(), new Offer(control, provided.get(0).version(), false, lastResort));
        }
        if (!lastResort && control.text("essential").equals("yes")) {
            essentialNames.add(control.packageName());
        }
    }

    private void offer(String name, Offer offer) {
        offers.computeIfAbsent(name, key -> new ArrayList<>(1)).add(offer);
    }

    /** Whether any package has or provides this name. */
    public boolean hasName(String name) {
        return offers.containsKey(name);
    }

    /** The packages that meet a dependency, on any architecture. */
    public Stream<Stanza> satisfying(List<Relation> alternatives) {
        return alternatives.stream()
                .flatMap(relation -> offers.getOrDefault(relation.name(), List.of()).stream()
                        .filter(offer -> relation.accepts(offer.version()))
                        .map(Offer::control));
    }

    /** A package that cannot be installed still gets the dependencies that there are, so that it can be audited. */
    public synchronized Resolution resolve(Stanza control) {
        String architecture = control.architecture().equals("all") ? mainArchitecture() : control.architecture();
        Candidate root = candidate(control, architecture);
        List<Candidate> roots = new ArrayList<>(List.of(root));
        roots.addAll(baseSystems.computeIfAbsent(architecture, this::baseSystem));
        InstallSearch.Outcome outcome = InstallSearch.of(roots);
        if (outcome instanceof InstallSearch.Solved solved) {
            return follow(root, solved.packages()::contains);
        }
        // This finds all the dependencies that nothing meets, while the search stops at the first, or at a clash.
        Resolution attempt = follow(root, this::isInstallable);
        return attempt.broken().isEmpty()
                ? new Resolution(
                        attempt.dependencies(), attempt.absent(), List.of(((InstallSearch.DeadEnd) outcome).why()))
                : attempt;
    }

    /** Whether one of the two breaks the other, or conflicts with it. Both must be in the set. */
    public synchronized boolean clash(Stanza one, Stanza other) {
        Candidate first = candidate(one, mainArchitecture());
        Candidate second = candidate(other, mainArchitecture());
        return first.conflicts().containsKey(second) || second.conflicts().containsKey(first);
    }

    /** A package of Architecture: all is tried on the architecture of dpkg, or on any if dpkg is absent or there are several. */
    private String mainArchitecture() {
        List<String> architectures =
                named("dpkg").stream().map(Stanza::architecture).distinct().toList();
        return architectures.size() == 1 ? architectures.get(0) : "all";
    }

    /** A stand-in that depends on the essential packages; none if they cannot be installed, as that is no fault of any other. */
    private List<Candidate> baseSystem(String architecture) {
        Stanza control = new Stanza(
                Map.of("package", "every system", "architecture", "all", "depends", String.join(",", essentialNames)));
        Candidate base = new Candidate(control, architecture, this);
        return isInstallable(base) ? List.of(base) : List.of();
    }

    private boolean isInstallable(Candidate candidate) {
        return isInstallable.computeIfAbsent(
                candidate, any -> InstallSearch.of(List.of(candidate)) instanceof InstallSearch.Solved);
    }

    /** Follows the dependencies breadth first. Among several packages that meet one, it takes the first that is preferred. */
    private static Resolution follow(Candidate root, Predicate<Candidate> isPreferred) {
        List<Candidate> chosen = new ArrayList<>(List.of(root));
        Set<Candidate> installed = new HashSet<>(chosen);
        List<Unsatisfied> absent = new ArrayList<>();
        List<Unsatisfied> broken = new ArrayList<>();
        for (int i = 0; i < chosen.size(); i++) {
            for (Candidate.Dependency dependency : chosen.get(i).dependencies()) {
                List<Candidate> candidates = dependency.candidates();
                if (candidates.isEmpty()) {
                    (dependency.mayComeFromElsewhere() ? absent : broken).add(dependency.unsatisfied(null));
                } else if (candidates.stream().noneMatch(installed::contains)) {
                    Candidate best = candidates.size() == 1
                            ? candidates.get(0)
                            : candidates.stream()
                                    .filter(isPreferred)
                                    .findFirst()
                                    .orElse(candidates.get(0));
                    installed.add(best);
                    chosen.add(best);
                }
            }
        }
        return new Resolution(chosen.stream().skip(1).map(Candidate::control).toList(), absent, broken);
    }

    Candidate candidate(Stanza control, String architecture) {
        return candidatesByArchitecture
                .computeIfAbsent(architecture, any -> new IdentityHashMap<>())
                .computeIfAbsent(control, any -> new Candidate(control, architecture, this));
    }

    boolean mayComeFromElsewhere(String name) {
        return mayComeFromElsewhere.test(this, name);
    }

    List<Stanza> named(String name) {
        return offers.getOrDefault(name, List.of()).stream()
                .filter(Offer::real)
                .map(Offer::control)
                .toList();
    }

    /** Last resorts come last. Then a real package goes before a provider, and this architecture before another. */
    Stream<Stanza> bestFirst(Relation relation, String architecture) {
        return offers.getOrDefault(relation.name(), List.of()).stream()
                .filter(offer ->
                        relation.accepts(offer.version()) && fitsArchitecture(offer.control(), relation, architecture))
                .sorted(Comparator.comparing(Offer::lastResort)
                        .thenComparing(offer -> !offer.real())
                        .thenComparing(offer -> !offer.control().architecture().equals(architecture))
                        .thenComparing(offer -> offer.control().packageName())
                        .thenComparing(offer -> offer.control().version(), (a, b) -> DebianVersion.compare(b, a)))
                .map(Offer::control);
    }

    /** Whether Multi-Arch lets the offered package satisfy a relation of a package of this architecture. */
    private static boolean fitsArchitecture(Stanza offered, Relation relation, String architecture) {
        if (relation.namesArchitecture()) {
            return offered.architecture().equals(relation.qualifier());
        }
        String multiArch = offered.text("multi-arch");
        return offered.architecture().equals(architecture)
                || offered.architecture().equals("all")
                || architecture.equals("all")
                || multiArch.equals("foreign")
                || (relation.qualifier().equals("any") && multiArch.equals("allowed"));
    }
}
