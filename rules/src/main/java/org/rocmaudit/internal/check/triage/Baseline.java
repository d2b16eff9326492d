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

    /** The subject is given by its identity. */
    public Baseline add(String subject, Stream<Finding> findings) {
        findings.flatMap(finding -> finding.splitByTarget().stream())
                .forEach(one -> known.computeIfAbsent(one.identity(subject), key -> new ArrayList<>())
                        .add(one));
        return this;
    }

    /** The test for the single targets of one subject's findings. {@code mayGrow} asks only whether it has them. */
    public Predicate<Finding> accepts(String subject, List<Finding> findings, boolean mayGrow) {
        // Places that were only counted cannot be told apart, so they are accepted while there are no more of them.
        Map<Identity, Long> elsewhere = findings.stream()
                .filter(any -> !known.isEmpty())
                .flatMap(finding -> finding.splitByTarget().stream())
                .map(one -> one.identity(subject))
                .filter(identity -> !known.containsKey(identity))
                .collect(Collectors.groupingBy(identity -> identity.at(Identity.UNNAMED), Collectors.counting()));
        return one -> {
            Identity identity = one.identity(subject);
            Identity unnamed = identity.at(Identity.UNNAMED);
            return identity.withPredecessors()
                            .flatMap(this::listed)
                            .anyMatch(old -> mayGrow
                                    || (old.severity().compareTo(one.severity()) >= 0
                                            && one.data().isWithin(old.data())))
                    || listed(unnamed)
                            .anyMatch(counted -> !known.containsKey(identity)
                                    && elsewhere.getOrDefault(unnamed, 0L)
                                            <= counted.data().amount());
        };
    }

    private Stream<Finding> listed(Identity identity) {
        return known.getOrDefault(identity, List.of()).stream();
    }
}
