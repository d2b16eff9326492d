package org.rocmaudit.internal.input.deb;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Searches for packages that meet all dependencies of some roots and can be installed together. The search is complete:
 * it tries each alternative in turn, and after a dead end goes back to the last choice that had a part in it.
 */
final class InstallSearch {
    /** Each chosen package, with the choices that led to it. A choice is known by its depth in the search. */
    private final Map<Candidate, BitSet> chosen;

    /** The packages that a chosen one conflicts with, each with that chosen one. */
    private final Map<Candidate, Candidate> excluded;

    private final Deque<Candidate.Dependency> open;
    private final int depth;

    /** What a search ends in. */
    sealed interface Outcome {}

    record Solved(Set<Candidate> packages) implements Outcome {}

    /** A dependency that cannot be met for as long as these choices stand. */
    record DeadEnd(PackageSet.Unsatisfied why, BitSet choices) implements Outcome {}

    private InstallSearch() {
        chosen = new HashMap<>();
        excluded = new HashMap<>();
        open = new ArrayDeque<>();
        depth = 0;
    }

    private InstallSearch(InstallSearch parent) {
        chosen = new HashMap<>(parent.chosen);
        excluded = new HashMap<>(parent.excluded);
        open = new ArrayDeque<>(parent.open);
        depth = parent.depth + 1;
    }

    static Outcome of(List<Candidate> roots) {
        InstallSearch search = new InstallSearch();
        roots.forEach(root -> search.choose(root, new BitSet()));
        return search.finish();
    }

    private void choose(Candidate candidate, BitSet choices) {
        chosen.put(candidate, choices);
        candidate.conflicts().keySet().forEach(other -> excluded.putIfAbsent(other, candidate));
        open.addAll(candidate.dependencies());
    }

    /** Takes every package that is the only way left to meet a dependency, and only then makes a choice. */
    private Outcome finish() {
        for (int undecided = 0; undecided < open.size(); ) {
            Candidate.Dependency dependency = open.remove();
            if (dependency.mayComeFromElsewhere()
                    || dependency.candidates().stream().anyMatch(chosen::containsKey)) {
                continue;
            }
            List<Candidate> possible = possibleFor(dependency);
            if (possible.isEmpty()) {
                return new DeadEnd(explain(dependency), choicesBehind(dependency));
            }
            if (possible.size() == 1) {
                choose(possible.get(0), choicesBehind(dependency));
                undecided = 0;
            } else {
                open.add(dependency);
                undecided++;
            }
        }
        return open.isEmpty() ? new Solved(chosen.keySet()) : tryEach(open.remove());
    }

    private Outcome tryEach(Candidate.Dependency dependency) {
        BitSet involved = choicesBehind(dependency);
        List<PackageSet.Unsatisfied> reasons = new ArrayList<>();
        for (Candidate candidate : possibleFor(dependency)) {
            InstallSearch branch = new InstallSearch(this);
            BitSet thisChoice = new BitSet();
            thisChoice.set(depth);
            branch.choose(candidate, thisChoice);
            Outcome outcome = branch.finish();
            if (!(outcome instanceof DeadEnd deadEnd) || !deadEnd.choices().get(depth)) {
                return outcome;
            }
            involved.or(deadEnd.choices());
            reasons.add(deadEnd.why());
        }
        involved.clear(depth);
        return new DeadEnd(reasons.get(0), involved);
    }

    private List<Candidate> possibleFor(Candidate.Dependency dependency) {
        return dependency.candidates().stream()
                .filter(candidate -> rivalOf(candidate) == null)
                .toList();
    }

    /** A chosen package beside which the candidate cannot be installed, whichever of the two says so. */
    private @Nullable Candidate rivalOf(Candidate candidate) {
        for (Candidate other : candidate.conflicts().keySet()) {
            if (chosen.containsKey(other)) {
                return other;
            }
        }
        return excluded.get(candidate);
    }

    /** The choices that brought the dependency in, or that ruled out some of its candidates. */
    private BitSet choicesBehind(Candidate.Dependency dependency) {
        BitSet choices = new BitSet();
        choices.or(requireNonNull(chosen.get(dependency.owner())));
        for (Candidate candidate : dependency.candidates()) {
            Candidate rival = rivalOf(candidate);
            if (rival != null) {
                choices.or(requireNonNull(chosen.get(rival)));
            }
        }
        return choices;
    }

    private PackageSet.Unsatisfied explain(Candidate.Dependency dependency) {
        if (dependency.candidates().isEmpty()) {
            return dependency.unsatisfied(null);
        }
        Candidate first = dependency.candidates().get(0);
        Candidate rival = requireNonNull(rivalOf(first));
        return dependency.unsatisfied(
                first.conflicts().getOrDefault(rival, rival.conflicts().get(first)));
    }
}
