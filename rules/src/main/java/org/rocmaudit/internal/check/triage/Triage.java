package org.rocmaudit.internal.check.triage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.targets.ExpectedTargetMissing;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.subject.Subject;

/** Applies overrides, the baseline, --only and --suppress to findings. None of them hides unread or unproved input. */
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
        Overrides.ForSubject active = overrides.new ForSubject(audit);
        Sorted sorted = new Sorted(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        sortInto(sorted, findings, active, subject);
        sortInto(sorted, replacementsForLeftOut(sorted.standing(), findings, audit), active, subject);
        // Only a full audit of a package shows that an override is unused. An installed package gets fewer findings.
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

    /** A fault that stops every GPU still fails --expect when its rule is left out, so another finding replaces it. */
    private List<Finding> replacementsForLeftOut(List<Finding> standing, List<Finding> all, Audit audit) {
        Set<String> shown =
                all.stream().filter(this::keeps).map(Finding::context).collect(Collectors.toCollection(HashSet::new));
        List<Finding> replacements = new ArrayList<>();
        for (Finding finding : standing) {
            Finding replacement = keeps(finding)
                    ? null
                    : new ExpectedTargetMissing().inPlaceOf(finding, audit).orElse(null);
            if (replacement != null && shown.add(replacement.context())) {
                replacements.add(replacement);
            }
        }
        return replacements;
    }

    private void sortInto(Sorted sorted, List<Finding> findings, Overrides.ForSubject active, Subject subject) {
        List<Finding> notOverridden = new ArrayList<>();
        for (Finding finding : findings) {
            active.byReason(finding).forEach((reason, part) -> {
                if (reason.isPresent()) {
                    sorted.overridden().add(new Overridden(part, reason.get()));
                } else {
                    notOverridden.add(part);
                }
            });
        }
        Predicate<Finding> inBaseline = baseline.accepts(subject.identity(), notOverridden, false);
        for (Finding finding : notOverridden) {
            finding.splitBy(single -> !RuleIds.meansUnproved(single.rule()) && inBaseline.test(single))
                    .forEach((isKnown, part) -> (isKnown ? sorted.known() : sorted.standing()).add(part));
        }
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
