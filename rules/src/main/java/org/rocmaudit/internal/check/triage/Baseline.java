package org.rocmaudit.internal.check.triage;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.facts.PosixPath;

/** The findings of an earlier report, each with its places. A fault in any other place is new. */
public final class Baseline {
    public static final Baseline EMPTY = new Baseline(List.of());

    private final Map<String, Known> known = new HashMap<>();

    /**
     * One finding of that report.
     *
     * @param subject the identity of its subject
     * @param places with the empty string for the subject as a whole
     * @param unnamed how many more places it counted without naming them
     * @param former whether release 0.1.0 wrote it, in its own wording
     */
    public record Listed(
            String subject,
            String rule,
            Severity severity,
            String message,
            List<String> places,
            int unnamed,
            boolean former) {
        public Listed under(String otherSubject) {
            return new Listed(otherSubject, rule, severity, message, places, unnamed, former);
        }
    }

    private static final class Known {
        private final Map<String, Severity> places = new HashMap<>();
        private int unnamed;
        private boolean former;
    }

    public Baseline(List<Listed> findings) {
        for (Listed listed : findings) {
            Known entry =
                    known.computeIfAbsent(key(listed.subject(), listed.rule(), listed.message()), key -> new Known());
            listed.places()
                    .forEach(place -> entry.places.put(PosixPath.withoutMinorVersions(place), listed.severity()));
            entry.unnamed += listed.unnamed();
            entry.former |= listed.former();
        }
    }

    private static String key(String subject, String rule, String message) {
        return subject + " " + rule + " " + PosixPath.withoutMinorVersions(message);
    }

    /** Those of one subject's findings that the report had, and no worse than it had them. */
    public Set<Finding> covered(String subject, List<Finding> findings) {
        Set<Finding> covered = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<Known, List<Finding>> elsewhere = new HashMap<>();
        for (Finding finding : known.isEmpty() ? List.<Finding>of() : findings) {
            String place = PosixPath.withoutMinorVersions(requireNonNullElse(finding.path(), ""));
            for (Known entry : entriesFor(subject, finding)) {
                Severity listed = entry.places.get(place);
                if (listed == null) {
                    elsewhere.computeIfAbsent(entry, key -> new ArrayList<>()).add(finding);
                } else if (entry.former || listed.compareTo(finding.severity()) >= 0) {
                    covered.add(finding);
                }
            }
        }
        // Unnamed places cannot be told apart, so they are covered for as long as there are no more of them.
        elsewhere.forEach((entry, others) -> {
            if (others.size() <= entry.unnamed) {
                covered.addAll(others);
            }
        });
        return covered;
    }

    private Set<Known> entriesFor(String subject, Finding finding) {
        Set<Known> entries = new HashSet<>();
        Optional.ofNullable(known.get(key(subject, finding.rule(), finding.message())))
                .ifPresent(entries::add);
        for (FormerWording wording : FormerWording.of(finding)) {
            Known entry = known.get(key(subject, wording.rule(), wording.message()));
            if (entry != null && entry.former) {
                entries.add(entry);
            }
        }
        return entries;
    }
}
