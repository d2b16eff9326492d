package org.rocmaudit.internal.check.triage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Identity;

/** The findings of an earlier report. It accepts each of them, as long as that has not become worse or larger. */
public final class Baseline {
    private final Map<Identity, List<Finding>> known = new HashMap<>();

    /** Adds the findings of one subject, which is named as {@code Subject.identity()} does. */
    public Baseline add(String subject, Stream<Finding> findings) {
        findings.flatMap(finding -> finding.splitByTarget().stream())
                .forEach(one -> known.computeIfAbsent(one.identity(subject), key -> new ArrayList<>())
                        .add(one));
        return this;
    }

    /** Gives a test for each target of a subject's findings. With {@code mayGrow}, a known fault may also be worse. */
    public Predicate<Finding> accepts(String subject, List<Finding> findings, boolean mayGrow) {
        if (known.isEmpty()) {
            return single -> false;
        }
        Map<Identity, Long> unlistedPlaces = findings.stream()
                .flatMap(finding -> finding.splitByTarget().stream())
                .map(single -> single.identity(subject))
                .filter(identity -> !known.containsKey(identity))
                .collect(Collectors.groupingBy(identity -> identity.at(Identity.UNNAMED), Collectors.counting()));
        return single -> {
            Identity identity = single.identity(subject);
            return identity.withPredecessors().flatMap(this::listed).anyMatch(old -> mayGrow || isNoWorse(single, old))
                    || wasCounted(identity, unlistedPlaces);
        };
    }

    private static boolean isNoWorse(Finding present, Finding old) {
        return present.severity().compareTo(old.severity()) <= 0
                && present.data().isWithin(old.data());
    }

    /** Places that a report only counted cannot be told apart, so they are accepted while there are no more of them. */
    private boolean wasCounted(Identity identity, Map<Identity, Long> unlistedPlaces) {
        Identity unnamed = identity.at(Identity.UNNAMED);
        long places = unlistedPlaces.getOrDefault(unnamed, 0L);
        return !known.containsKey(identity)
                && listed(unnamed).anyMatch(old -> places <= old.data().amount());
    }

    private Stream<Finding> listed(Identity identity) {
        return known.getOrDefault(identity, List.of()).stream();
    }
}
