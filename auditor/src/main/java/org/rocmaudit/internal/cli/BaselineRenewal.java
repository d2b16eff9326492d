package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.check.triage.Baseline;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.input.recognise.ReadScope;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;

/**
 * Decides whether a run may replace its own --baseline. A finding may leave the baseline because it was mended, but not
 * because this run did not look for it. The question is asked for each finding that would leave, so a job that always
 * narrows its run in the same way can still renew its baseline.
 *
 * @param file the baseline, as it was named
 * @param reportsRule whether --only and --suppress keep a rule
 * @param leftOut the patterns of --exclude and --without
 */
record BaselineRenewal(String file, Policy policy, Predicate<String> reportsRule, List<Glob> leftOut) {
    private static final String PLATFORM_TOO_NEW = "platform-too-new";
    private static final String HOW_TO_RENEW =
            "; give the inputs and options, such as --expect, that the baseline was made with, or run once without --baseline to start afresh";

    /** A finding of the baseline, for one place and target, that the new report lacks. */
    private record Gone(SubjectReport subject, Finding finding) {}

    /** Says what the new report would lose; empty if it loses nothing. */
    Optional<String> loss(Report now, Terminal terminal) {
        Report old = Report.parse(file, terminal.readText(file));
        IdentityHashMap<SubjectReport, SubjectReport> counterparts = counterparts(old, now);
        boolean readLess = !isSameView(old.archive(), now.archive())
                || counterparts.entrySet().stream().anyMatch(pair -> readsLess(pair.getKey(), pair.getValue()));
        if (readLess) {
            // Any finding may rest on the files that were left out, and their absence may cause new ones.
            return Optional.of(
                    "it is also the baseline, and this run left out files that the baseline covers" + HOW_TO_RENEW);
        }
        for (Gone gone : goneFindings(old, now)) {
            if (!wasLookedFor(gone, counterparts.get(gone.subject()), old, now)) {
                return Optional.of("it is also the baseline, and would lose its finding "
                        + gone.finding().rule() + " in " + gone.subject().name() + ", which this run did not look for"
                        + HOW_TO_RENEW);
            }
        }
        return Optional.empty();
    }

    /** A finding that an override has come to cover is not gone: the user has decided about it. */
    private static List<Gone> goneFindings(Report old, Report now) {
        Baseline seen = now.asBaseline();
        for (SubjectReport subject : now.subjects()) {
            seen.add(subject.identity(), subject.triaged().overridden().stream().flatMap(FindingReport::byPlace));
        }
        List<Gone> gone = new ArrayList<>();
        for (SubjectReport subject : old.subjects()) {
            List<Finding> findings = subject.findingsWithKnown().stream()
                    .flatMap(FindingReport::byPlace)
                    .flatMap(finding -> finding.splitByTarget().stream())
                    .toList();
            Predicate<Finding> isSeen = seen.accepts(subject.identity(), findings, /* mayGrow= */ true);
            findings.stream().filter(isSeen.negate()).forEach(finding -> gone.add(new Gone(subject, finding)));
        }
        return gone;
    }

    /** The findings under --pretend or --overlay say nothing about the suite without them, and the reverse. */
    private static boolean isSameView(@Nullable ArchiveReport old, @Nullable ArchiveReport now) {
        return old == null || now == null || (Objects.equals(old.title(), now.title()) && old.isReal() == now.isReal());
    }

    /** Whether less of an input was judged. */
    private static boolean readsLess(SubjectReport before, SubjectReport after) {
        List<String> entriesBefore = before.extent().entries();
        List<String> entriesAfter = after.extent().entries();
        // An installed package's entries are not the user's: they follow from those of its system.
        boolean hasFewerEntries = after.kind().startsItsOwnProcesses()
                && !entriesAfter.isEmpty()
                && (entriesBefore.isEmpty() || !entriesAfter.containsAll(entriesBefore));
        // The same patterns also leave out more when the input grows, but then no fewer files are read.
        boolean leavesOutMore = filesLeftOut(after) > filesLeftOut(before)
                && (filesLeftOut(before) == 0
                        || after.extent().filesRead() < before.extent().filesRead());
        return hasFewerEntries || leavesOutMore || (before.wasRead() && !after.wasRead());
    }

    private static long filesLeftOut(SubjectReport subject) {
        Set<String> byChoice = Set.of(Unopened.EXCLUDED.description(), Unopened.OTHER_FILE_SYSTEM.description());
        Pruned pruned = subject.extent().pruned();
        return subject.extent().notOpened().stream()
                        .filter(file -> byChoice.contains(file.why()))
                        .count()
                + (pruned == null ? 0 : pruned.files());
    }

    /** Maps each old subject to its new self. All trees have one identity, so among several the name decides. */
    private static IdentityHashMap<SubjectReport, SubjectReport> counterparts(Report old, Report now) {
        Map<String, List<SubjectReport>> current = byIdentity(now);
        IdentityHashMap<SubjectReport, SubjectReport> counterparts = new IdentityHashMap<>();
        for (Map.Entry<String, List<SubjectReport>> group : byIdentity(old).entrySet()) {
            List<SubjectReport> before = group.getValue();
            List<SubjectReport> after = current.getOrDefault(group.getKey(), List.of());
            boolean isAlone = before.size() == 1 && after.size() == 1;
            for (SubjectReport subject : before) {
                after.stream()
                        .filter(other -> isAlone || other.name().equals(subject.name()))
                        .findFirst()
                        .ifPresent(other -> counterparts.put(subject, other));
            }
        }
        return counterparts;
    }

    private static Map<String, List<SubjectReport>> byIdentity(Report report) {
        return report.subjects().stream().collect(Collectors.groupingBy(SubjectReport::identity));
    }

    /** {@code after} is null where the finding's subject is not in the new report. */
    private boolean wasLookedFor(Gone gone, @Nullable SubjectReport after, Report old, Report now) {
        Finding finding = gone.finding();
        String place = finding.path();
        if (!reportsRule.test(finding.rule()) || (place != null && new ReadScope("", leftOut, false).excludes(place))) {
            return false;
        }
        SubjectReport before = gone.subject();

        if (after == null) {
            return hasLeftItsInput(before, old, now);
        }
        return !assumesMoreLibraries(before.closure(), after.closure()) && isStillDemanded(finding, before, after, now);
    }

    /** Whether a package has left the suite or the image, as opposed to not being named this time. */
    private static boolean hasLeftItsInput(SubjectReport subject, Report old, Report now) {
        ArchiveReport before = old.archive();
        ArchiveReport after = now.archive();
        if (before != null && after != null) {
            return Objects.equals(before.run().shard(), after.run().shard())
                    && before.index().location().equals(after.index().location())
                    && before.index().scope().equals(after.index().scope());
        }
        return subject.kind() == SubjectKind.INSTALLED_PACKAGE && wholeSystems(now) >= wholeSystems(old);
    }

    private static long wholeSystems(Report report) {
        return report.subjects().stream()
                .filter(subject -> subject.kind().isWholeSystem())
                .count();
    }

    /** Whether a library is taken on trust that was judged before, as when --with is dropped or --system-lib added. */
    private boolean assumesMoreLibraries(
            SubjectReport.@Nullable Libraries before, SubjectReport.@Nullable Libraries after) {
        if (before == null || after == null) {
            return false;
        }
        List<String> assumed = new ArrayList<>(after.external());
        assumed.addAll(after.notChecked());
        assumed.removeAll(before.external());
        assumed.removeAll(before.notChecked());
        for (String library : assumed) {
            boolean isDeclaredPresent = policy.host().libraries().stream().anyMatch(glob -> glob.matches(library));
            if (before.resolved().contains(library)
                    || (isDeclaredPresent && before.notFound().contains(library))) {
                return true;
            }
        }
        return false;
    }

    /** Some findings exist only under an option that demands something, such as --max-size or --expect. */
    private boolean isStillDemanded(Finding finding, SubjectReport before, SubjectReport after, Report now) {
        if (finding.rule().equals(RuleIds.SIZE_OVER_BUDGET)) {
            return policy.maxSize() != Long.MAX_VALUE;
        }
        if (finding.rule().equals(RuleIds.OWN_KERNELS_MISSING)) {
            return Glob.anyMatches(policy.demand().ownKernels(), after.name());
        }
        if (finding.rule().equals(PLATFORM_TOO_NEW)) {
            // A wheel's tag makes this demand too, so a change in what the binaries need counts as the remedy.
            return policy.host().glibc() != null || !Objects.equals(before.closure(), after.closure());
        }
        if (!readsExpectedTargets(finding.rule())) {
            return true;
        }
        List<String> declared = requireNonNullElse(before.code().declared(), List.of());
        return finding.data().targets().stream()
                .allMatch(target -> declared.contains(target.toString()) || isExpectedOrServed(target, after, now));
    }

    /** A source package's list of targets is not in the policy, but shows in the other findings about the target. */
    private boolean isExpectedOrServed(GpuTarget target, SubjectReport subject, Report now) {
        String name = target.toString();
        return policy.demand().gpus().stream().anyMatch(target::matches)
                || subject.runsOnOrNowhere().gpus().contains(target.processor())
                || now.subjects().stream()
                        .flatMap(each -> each.findingsWithKnown().stream())
                        .anyMatch(other -> readsExpectedTargets(other.rule())
                                && other.data().targets().contains(name));
    }

    private static boolean readsExpectedTargets(String rule) {
        return Rules.find(rule).orElse(null) instanceof Rule.ReadsExpectedTargets;
    }
}
