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

/** Packages among which Depends is resolved: versions, alternatives, Provides and Multi-Arch. Conflicts are ignored. */
public final class PackageSet {
    private final Map<String, List<Offer>> offers = new HashMap<>();

    private final Map<String, Map<Stanza, Boolean>> installable = new HashMap<>();

    private record Offer(Stanza control, String version, boolean real, boolean lastResort) {}

    /** A dependency that nothing satisfies. */
    public record Unsatisfied(Stanza owner, List<Relation> alternatives) {
        @Override
        public String toString() {
            return alternatives.stream().map(Relation::toString).collect(joining(" | "));
        }
    }

    /** What installing one package would bring, nearest first, and what it could not. */
    public record Resolution(List<Stanza> dependencies, List<Unsatisfied> unsatisfied) {}

    public PackageSet(Collection<Stanza> packages) {
        this(packages, List.of());
    }

    /** A last resort is taken only where none of the packages will do. */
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

    public boolean hasName(String name) {
        return offers.containsKey(name);
    }

    /** The packages that meet a dependency, on any architecture. */
    public Stream<Stanza> meeting(List<Relation> alternatives) {
        return alternatives.stream()
                .flatMap(relation -> offers.getOrDefault(relation.name(), List.of()).stream()
                        .filter(offer -> relation.accepts(offer.version()))
                        .map(Offer::control));
    }

    public Resolution resolve(Stanza root) {
        List<Stanza> chosen = new ArrayList<>(List.of(root));
        Set<Stanza> installed = Collections.newSetFromMap(new IdentityHashMap<>());
        installed.add(root);
        List<Unsatisfied> unsatisfied = new ArrayList<>();
        for (int i = 0; i < chosen.size(); i++) {
            Stanza owner = chosen.get(i);
            String architecture = owner.architecture().equals("all") ? root.architecture() : owner.architecture();
            for (List<Relation> alternatives : Relation.dependenciesOf(owner)) {
                List<Stanza> candidates = alternatives.stream()
                        .flatMap(relation -> candidates(relation, architecture))
                        .toList();
                if (candidates.isEmpty()) {
                    unsatisfied.add(new Unsatisfied(owner, alternatives));
                } else if (candidates.stream().noneMatch(installed::contains)) {
                    Stanza best = candidates.size() == 1
                            ? candidates.get(0)
                            : candidates.stream()
                                    .filter(each -> isInstallable(each, root.architecture()))
                                    .findFirst()
                                    .orElse(candidates.get(0));
                    installed.add(best);
                    chosen.add(best);
                }
            }
        }
        return new Resolution(chosen.subList(1, chosen.size()), unsatisfied);
    }

    /** apt passes over an alternative whose own dependencies are gone. A cycle counts as satisfied. */
    private synchronized boolean isInstallable(Stanza control, String ofRoot) {
        String architecture = control.architecture().equals("all") ? ofRoot : control.architecture();
        Map<Stanza, Boolean> known = installable.computeIfAbsent(architecture, any -> new IdentityHashMap<>());
        Boolean answer = known.putIfAbsent(control, true);
        if (answer == null) {
            answer = true;
            for (List<Relation> alternatives : Relation.dependenciesOf(control)) {
                boolean met = false;
                for (Stanza candidate : alternatives.stream()
                        .flatMap(relation -> candidates(relation, architecture))
                        .toList()) {
                    met = met || isInstallable(candidate, ofRoot);
                }
                answer &= met;
            }
            known.put(control, answer);
        }
        return answer;
    }

    /** A real package before a provider, the same architecture before another, then the newest. */
    private Stream<Stanza> candidates(Relation relation, String architecture) {
        return offers.getOrDefault(relation.name(), List.of()).stream()
                .filter(offer -> relation.accepts(offer.version()) && fits(offer.control(), relation, architecture))
                .sorted(Comparator.comparing(Offer::lastResort)
                        .thenComparing(offer -> !offer.real())
                        .thenComparing(offer -> !offer.control().architecture().equals(architecture))
                        .thenComparing(offer -> offer.control().packageName())
                        .thenComparing(offer -> offer.control().version(), (a, b) -> DebianVersion.compare(b, a)))
                .map(Offer::control);
    }

    private static boolean fits(Stanza offered, Relation relation, String architecture) {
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
