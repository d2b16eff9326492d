package org.rocmaudit.internal.check.triage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.packaging.OverrideRule;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.TargetTable;

/** The user's overrides and those that packages ship. It remembers which of them were of use. */
final class Overrides {
    private final List<OverrideLine> given;
    private final Set<OverrideLine> used = new HashSet<>();
    private final Set<OverrideLine> applicable = new HashSet<>();

    Overrides(List<OverrideLine> given) {
        this.given = given;
    }

    /** The overrides that hold for one subject. */
    final class ForSubject {
        private final List<OverrideLine> shipped;
        private final List<OverrideLine> active;

        private final TargetTable table;

        ForSubject(Subject subject, TargetTable table) {
            this.table = table;
            String path = FileFacts.SHIPPED_OVERRIDES + subject.name();
            shipped = subject.packageInfo() == null
                    ? List.of()
                    : OverrideLine.parse(path, subject.tree().text(path).orElse(""));
            active = Stream.concat(given.stream(), shipped.stream())
                    .filter(line -> line.concerns(subject))
                    .toList();
            applicable.addAll(active);
        }

        /** The comment of the first override that covers one target of a finding; empty if none covers it. */
        Optional<String> reasonFor(Finding single, Finding whole) {
            List<OverrideLine> covering = active.stream()
                    .filter(line -> line.covers(single, whole, table))
                    .toList();
            used.addAll(covering);
            return covering.stream().map(OverrideLine::reason).findFirst();
        }

        /** Findings about the shipped overrides, once all of the subject's findings have been seen. */
        List<Finding> reviewShipped() {
            List<OverrideLine> notGiven = new ArrayList<>(shipped);
            for (OverrideLine copy : given) {
                notGiven.removeIf(line ->
                        line.rule().equals(copy.rule()) && line.context().equals(copy.context()));
            }
            return review(notGiven);
        }
    }

    /** Findings about the given overrides, once every subject has been seen. */
    List<Finding> reviewGiven() {
        return review(given);
    }

    private List<Finding> review(List<OverrideLine> lines) {
        List<Finding> findings = new ArrayList<>();
        for (OverrideLine line : lines) {
            String fault = line.fault();
            if (fault != null) {
                findings.add(OverrideRule.MALFORMED.about(
                        line.place(), fault, "write it as [PACKAGE:] RULE [CONTEXT] [TARGET...]"));
            } else if (applicable.contains(line) && !used.contains(line)) {
                findings.add(OverrideRule.UNUSED.about(
                        line.place(),
                        (line.rule() + " " + line.context()).strip() + " matches no finding",
                        "remove the line"));
            }
        }
        return findings;
    }
}
