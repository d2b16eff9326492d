package org.rocmaudit.internal.input.deb;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A package as it would be installed on one architecture. Its relations are looked up when they are first needed. */
final class Candidate {
    private final Stanza control;
    private final String architecture;
    private final PackageSet set;
    private @Nullable List<Dependency> dependencies;
    private @Nullable Map<Candidate, String> conflicts;

    /**
     * One entry of Depends or Pre-Depends.
     *
     * @param candidates the packages that meet it, best first
     * @param mayComeFromElsewhere whether none does, and the set need not have one
     */
    record Dependency(
            Candidate owner, List<Relation> alternatives, List<Candidate> candidates, boolean mayComeFromElsewhere) {
        PackageSet.Unsatisfied unsatisfied(@Nullable String clash) {
            return new PackageSet.Unsatisfied(owner.control, alternatives, clash);
        }
    }

    /** {@code architecture} is that of the system, which counts for a package of Architecture: all. */
    Candidate(Stanza control, String architecture, PackageSet set) {
        this.control = control;
        this.architecture = architecture;
        this.set = set;
    }

    Stanza control() {
        return control;
    }

    private String ownArchitecture() {
        return control.architecture().equals("all") ? architecture : control.architecture();
    }

    List<Dependency> dependencies() {
        if (dependencies == null) {
            dependencies = new ArrayList<>();
            for (List<Relation> alternatives : Relation.dependenciesOf(control)) {
                List<Candidate> candidates = alternatives.stream()
                        .flatMap(relation -> set.bestFirst(relation, ownArchitecture()))
                        .map(other -> set.candidate(other, architecture))
                        .distinct()
                        .toList();
                boolean isElsewhere = candidates.isEmpty()
                        && set.mayComeFromElsewhere(alternatives.get(0).name());
                dependencies.add(new Dependency(this, alternatives, candidates, isElsewhere));
            }
        }
        return dependencies;
    }

    /** The packages that this one rules out, each with the reason in words. Another package may rule this one out too. */
    Map<Candidate, String> conflicts() {
        if (conflicts == null) {
            conflicts = new LinkedHashMap<>();
            addConflicts("breaks", " breaks ", conflicts);
            addConflicts("conflicts", " conflicts with ", conflicts);
            for (Stanza other : set.named(control.packageName())) {
                Candidate namesake = set.candidate(other, architecture);
                if (!namesake.equals(this) && !mayLieBeside(other)) {
                    conflicts.put(namesake, "only one of " + this + " and " + namesake + " can be installed");
                }
            }
        }
        return conflicts;
    }

    /** These fields count on every architecture unless they name one, and never against the package's own name. */
    private void addConflicts(String field, String verb, Map<Candidate, String> into) {
        for (List<Relation> entry : Relation.parseField(control.text(field))) {
            Relation relation = entry.get(0);
            for (Stanza other : set.satisfying(entry).toList()) {
                if (!other.packageName().equals(control.packageName())
                        && (!relation.namesArchitecture()
                                || relation.qualifier().equals(other.architecture()))) {
                    into.put(set.candidate(other, architecture), control.packageName() + verb + relation);
                }
            }
        }
    }

    private boolean mayLieBeside(Stanza namesake) {
        return control.text("multi-arch").equals("same")
                && namesake.text("multi-arch").equals("same")
                && namesake.version().equals(control.version())
                && !namesake.architecture().equals(control.architecture());
    }

    @Override
    public String toString() {
        return control.packageName() + " " + control.version();
    }
}
