package org.rocmaudit.internal.check.triage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.place.Subject;

/** Decides which findings of one run count. Unread input always does. */
public final class Triage {
    private final Overrides overrides;
    private final Set<String> only;
    private final Set<String> suppressed;
    private final Baseline baseline;

    /** A finding that an override covers, with that override's comment. */
    public record Overridden(Finding finding, String reason) {}

    /** One subject's findings: those that stand, and those that an override or the baseline covers. */
    public record Sorted(List<Finding> standing, List<Overridden> overridden, List<Finding> known) {}

    /** An empty {@code only} means every rule. */
    public Triage(List<OverrideLine> overrides, Set<String> only, Set<String> suppressed, Baseline baseline) {
        this.overrides = new Overrides(overrides);
        this.only = only;
        this.suppressed = suppressed;
        this.baseline = baseline;
    }

    /** The options that leave rules out. */
    public List<String> narrowing() {
        return Stream.concat(
                        only.stream().map(rule -> "--only=" + rule),
                        suppressed.stream().map(rule -> "--suppress=" + rule))
                .sorted()
                .toList();
    }

    public static Triage ofEveryRule() {
        return new Triage(List.of(), Set.of(), Set.of(), Baseline.EMPTY);
    }

    public static Triage ofUnreadInputOnly() {
        return new Triage(List.of(), Set.of(Rules.UNREADABLE_FILE), Set.of(), Baseline.EMPTY);
    }

    public Sorted sort(Audit audit, List<Finding> findings) {
        Subject subject = audit.subject();
        Overrides.ForSubject active = overrides.new ForSubject(subject);
        List<Finding> open = new ArrayList<>();
        List<Overridden> overridden = new ArrayList<>();
        for (Finding finding : findings) {
            String reason = active.reasonFor(finding).orElse(null);
            if (reason == null) {
                open.add(finding);
            } else if (keeps(finding)) {
                overridden.add(new Overridden(finding, reason));
            }
        }
        // An installed package's closure findings go to its system, so its overrides may well be idle there.
        if (subject.kind() == SubjectKind.PACKAGE && audit.isComplete() && !audit.isLimited()) {
            open.addAll(active.reviewShipped());
        }
        open.stream()
                .filter(finding -> !keeps(finding))
                .flatMap(finding -> Rules.inPlaceOf(finding, audit).stream())
                .toList()
                .forEach(open::add);
        open.removeIf(finding -> !keeps(finding));
        Set<Finding> covered = baseline.covered(subject.identity(), open);
        Map<Boolean, List<Finding>> byKnown = open.stream()
                .collect(Collectors.partitioningBy(
                        finding -> covered.contains(finding) && !Rules.leavesUnproved(finding.rule())));
        return new Sorted(byKnown.getOrDefault(false, List.of()), overridden, byKnown.getOrDefault(true, List.of()));
    }

    /** Findings about the run's own override files, once every subject has been sorted. */
    public List<Finding> aboutOverrides() {
        return overrides.reviewGiven().stream().filter(this::keeps).toList();
    }

    private boolean keeps(Finding finding) {
        return Rules.leavesUnproved(finding.rule())
                || ((only.isEmpty() || only.contains(finding.rule())) && !suppressed.contains(finding.rule()));
    }
}
