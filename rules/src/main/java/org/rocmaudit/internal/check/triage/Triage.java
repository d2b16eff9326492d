package org.rocmaudit.internal.check.triage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.subject.Subject;

/** Decides which findings of one run count. What was not read or proved always does. */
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
        return new Triage(List.of(), Set.of(), Set.of(), new Baseline());
    }

    public static Triage ofUnreadInputOnly() {
        return new Triage(List.of(), Set.of(RuleIds.UNREADABLE_FILE), Set.of(), new Baseline());
    }

    public Sorted sort(Audit audit, List<Finding> findings) {
        Subject subject = audit.subject();
        Overrides.ForSubject active =
                overrides.new ForSubject(subject, audit.policy().table());
        Sorted sorted = new Sorted(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        sortInto(sorted, findings, active, subject);
        Set<String> shown = findings.stream()
                .filter(this::keeps)
                .map(Finding::context)
                .collect(Collectors.toCollection(HashSet::new));
        sortInto(
                sorted,
                sorted.standing().stream()
                        .filter(finding -> !keeps(finding))
                        .flatMap(finding -> Rules.inPlaceOf(finding, audit).stream())
                        .filter(added -> shown.add(added.context()))
                        .toList(),
                active,
                subject);
        // An installed package's closure findings go to its system, so its overrides may well be idle there.
        if (subject.kind() == SubjectKind.PACKAGE
                && audit.isComplete()
                && !audit.closures().hasEntryPoints()) {
            sortInto(sorted, active.reviewShipped(), active, subject);
        }
        sorted.standing().removeIf(finding -> !keeps(finding));
        sorted.overridden().removeIf(each -> !keeps(each.finding()));
        sorted.known().removeIf(finding -> !keeps(finding));
        return sorted;
    }

    private void sortInto(Sorted sorted, List<Finding> findings, Overrides.ForSubject active, Subject subject) {
        List<Finding> open = new ArrayList<>();
        for (Finding finding : findings) {
            finding.splitBy(one -> active.reasonFor(one, finding))
                    .forEach((reason, part) -> reason.ifPresentOrElse(
                            text -> sorted.overridden().add(new Overridden(part, text)), () -> open.add(part)));
        }
        Predicate<Finding> accepted = baseline.accepts(subject.identity(), open, false);
        open.forEach(finding -> finding.splitBy(one -> !RuleIds.meansUnproved(one.rule()) && accepted.test(one))
                .forEach((known, part) -> (known ? sorted.known() : sorted.standing()).add(part)));
    }

    /** Findings about the run's own override files, once every subject has been sorted. */
    public List<Finding> aboutOverrides() {
        return overrides.reviewGiven().stream().filter(this::keeps).toList();
    }

    private boolean keeps(Finding finding) {
        return RuleIds.meansUnproved(finding.rule())
                || ((only.isEmpty() || only.contains(finding.rule())) && !suppressed.contains(finding.rule()));
    }
}
