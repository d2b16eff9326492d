package org.rocmaudit.internal.check.triage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.packaging.OverrideRule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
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

        private final Audit audit;
        private final TargetTable table;

        ForSubject(Audit audit) {
            this.audit = audit;
            table = audit.policy().table();
            Subject subject = audit.subject();
            shipped = subject.packageInfo() == null ? List.of() : shippedBy(subject.name());
            active = holdingFor(subject.name(), shipped);
            active.stream().filter(this::couldMatch).forEach(applicable::add);
        }

        /** A run that expects no GPU cannot show that an override about expected GPUs is unused. */
        private boolean couldMatch(OverrideLine line) {
            boolean needsExpectedGpus = line.rule().equals(RuleIds.EXPECTED_TARGET_MISSING)
                    || line.rule().equals(RuleIds.EXPECTED_TARGET_UNPROVED);
            return !needsExpectedGpus || !audit.gaps().requiredGpus().gpus().isEmpty();
        }

        private List<OverrideLine> shippedBy(String name) {
            String path = FileFacts.SHIPPED_OVERRIDES + name;
            return OverrideLine.parse(path, audit.subject().tree().text(path).orElse(""));
        }

        private List<OverrideLine> holdingFor(String name, List<OverrideLine> itsOwn) {
            return Stream.concat(given.stream(), itsOwn.stream())
                    .filter(line -> line.concerns(name, audit.subject().architecture()))
                    .toList();
        }

        /** Splits a finding by the comment of the first override that covers each target; empty where none does. */
        Map<Optional<String>, Finding> byReason(Finding whole) {
            List<InheritedFault> inherited = InheritedFault.behind(whole, audit);
            return whole.splitBy(single -> {
                List<OverrideLine> covering = new ArrayList<>(covering(active, single, whole));
                for (InheritedFault fault : inherited) {
                    Finding atLibrary = fault.atLibrary();
                    if (atLibrary.targets().containsAll(single.targets())) {
                        List<OverrideLine> lines = holdingFor(fault.owner(), shippedBy(fault.owner()));
                        covering.addAll(covering(lines, atLibrary.forTargets(single.targets()), atLibrary));
                    }
                }
                used.addAll(covering);
                return covering.stream().map(OverrideLine::reason).findFirst();
            });
        }

        private List<OverrideLine> covering(List<OverrideLine> lines, Finding single, Finding whole) {
            return lines.stream()
                    .filter(line -> line.covers(single, whole, table))
                    .toList();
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
                        line.place(), fault, "write it as [PACKAGE:] RULE [PATTERN] [TARGET...]"));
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
