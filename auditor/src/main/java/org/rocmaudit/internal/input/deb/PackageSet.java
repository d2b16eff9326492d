package org.rocmaudit.internal.input.deb;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Resolves Depends among packages, with versions, alternatives, Provides and Multi-Arch. Conflicts are ignored. */
public final class PackageSet {
    private final Map<String, List<Offer>> offers = new HashMap<>();

    /** The answers of {@link #isInstallable} so far, for each architecture. */
    private final Map<String, Map<Stanza, Boolean>> installable = new HashMap<>();

    /** A package under its own name ({@code real}) or under a name in its Provides, with the version of that name. */
    private record Offer(Stanza control, String version, boolean real, boolean lastResort) {}

    /** A dependency that nothing satisfies. */
    public record Unsatisfied(Stanza owner, List<Relation> alternatives) {
        @Override
        public String toString() {
            return alternatives.stream().map(Relation::toString).collect(joining(" | "));
        }
    }

    /** The packages that installing one would pull in, nearest first, and the dependencies that none satisfies. */
    public record Resolution(List<Stanza> dependencies, List<Unsatisfied> unsatisfied) {}

    public PackageSet(Collection<Stanza> packages) {
        this(packages, List.of());
    }

    /** One of {@code lastResorts} is chosen only where none of {@code packages} satisfies a relation. */
    public PackageSet(Collection<Stanza> packages, Collection<Stanza> lastResorts) {
        packages.forEach(control -> add(control, false));
        lastResorts.forEach(control -> add(control, true));
    }

    private void add(Stanza control, boolean lastResort) {
        offer(control.packageName(), new Offer(control, control.version(), true, lastResort));
        for (List<Relation> provided : Relation.parseField(control.text("provides"))) {
            offer(provided.get(0).name(), new Offer(control, provided.get(0).version(), false, lastResort));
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

    /** Follows Pre-Depends and Depends breadth first. A choice among alternatives is never taken back. */
    public Resolution resolve(Stanza root) {
        List<Stanza> chosen = new ArrayList<>(List.of(root));
        Set<Stanza> installed = Collections.newSetFromMap(new IdentityHashMap<>());
        installed.add(root);
        List<Unsatisfied> unsatisfied = new ArrayList<>();
        for (int i = 0; i < chosen.size(); i++) {
            Stanza owner = chosen.get(i);
            String architecture = architectureOf(owner, root.architecture());
            for (List<Relation> alternatives : Relation.dependenciesOf(owner)) {
                List<Stanza> candidates = candidates(alternatives, architecture);
                if (candidates.isEmpty()) {
                    unsatisfied.add(new Unsatisfied(owner, alternatives));
                } else if (candidates.stream().noneMatch(installed::contains)) {
                    Stanza best = choose(candidates, root.architecture());
                    installed.add(best);
                    chosen.add(best);
                }
            }
        }
        return new Resolution(chosen.subList(1, chosen.size()), unsatisfied);
    }

    /** An Architecture: all package takes its dependencies from the architecture of the package being installed. */
    private static String architectureOf(Stanza control, String rootArchitecture) {
        return control.architecture().equals("all") ? rootArchitecture : control.architecture();
    }

    /** Like apt, passes over a candidate whose own dependencies cannot be satisfied, if there is a better one. */
    private Stanza choose(List<Stanza> candidates, String rootArchitecture) {
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        return candidates.stream()
                .filter(each -> isInstallable(each, rootArchitecture))
                .findFirst()
                .orElse(candidates.get(0));
    }

    private synchronized boolean isInstallable(Stanza control, String rootArchitecture) {
        String architecture = architectureOf(control, rootArchitecture);
        Map<Stanza, Boolean> known = installable.computeIfAbsent(architecture, any -> new IdentityHashMap<>());
        // A package counts as installable while it is being examined, so a cycle of dependencies is satisfied.
        Boolean earlier = known.putIfAbsent(control, true);
        if (earlier != null) {
            return earlier;
        }
        boolean allMet = true;
        for (List<Relation> alternatives : Relation.dependenciesOf(control)) {
            boolean met = false;
            for (Stanza candidate : candidates(alternatives, architecture)) {
                met = met || isInstallable(candidate, rootArchitecture);
            }
            allMet &= met;
        }
        known.put(control, allMet);
        return allMet;
    }

    private List<Stanza> candidates(List<Relation> alternatives, String architecture) {
        return alternatives.stream()
                .flatMap(relation -> bestFirst(relation, architecture))
                .toList();
    }

    /** Last resorts come last. Then a real package goes before a provider, and this architecture before another. */
    private Stream<Stanza> bestFirst(Relation relation, String architecture) {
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
        String qualifier = relation.qualifier();
        if (!qualifier.isEmpty() && !qualifier.equals("any") && !qualifier.equals("native")) {
            return offered.architecture().equals(qualifier);
        }
        String multiArch = offered.text("multi-arch");
        return offered.architecture().equals(architecture)
                || offered.architecture().equals("all")
                || architecture.equals("all")
                || multiArch.equals("foreign")
                || (qualifier.equals("any") && multiArch.equals("allowed"));
    }
}
