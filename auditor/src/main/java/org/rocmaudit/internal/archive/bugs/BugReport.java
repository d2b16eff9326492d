package org.rocmaudit.internal.archive.bugs;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;

/**
 * One bug to file: the findings of one source package that have the same rule and cause.
 *
 * @param severity as Debian's bug tracker names it
 * @param sentence what is wrong, as in "librocblas4 cannot be installed"
 */
record BugReport(String source, String version, String severity, String sentence, List<SharedCause.Member> members) {
    private static final String SERIOUS = "serious";
    private static final Map<String, BugTemplate> TEMPLATES_BY_RULE = readTemplates();

    /** The findings with equal keys make one bug. */
    private record Key(String source, String version, String rule, String cause) {
        String sortText() {
            return String.join(" ", source, version, rule, cause);
        }
    }

    private static Map<String, BugTemplate> readTemplates() {
        Map<String, BugTemplate> templates = new HashMap<>();
        Rules.all().forEach(rule -> BugTemplate.of(rule).ifPresent(template -> templates.put(rule.id(), template)));
        return templates;
    }

    /** Leaves out the findings that are overridden or in the baseline, as those are known already. */
    static List<BugReport> among(Report report, ArchiveReport archive) {
        Map<Key, List<SharedCause.Member>> groups = new TreeMap<>(Comparator.comparing(Key::sortText));
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = subject.debian();
            for (FindingReport finding : subject.findings()) {
                if (debian != null
                        && isWorthABug(subject, finding, archive)
                        && !isForOthersToMend(finding, debian, archive)) {
                    String cause = requireNonNullElse(finding.cause(), "");
                    Key key = new Key(debian.source(), debian.sourceVersion(), finding.rule(), cause);
                    groups.computeIfAbsent(key, any -> new ArrayList<>()).add(new SharedCause.Member(subject, finding));
                }
            }
        }
        return groups.entrySet().stream()
                .map(group -> of(group.getKey(), group.getValue()))
                .toList();
    }

    /** The title names the first member, so test and -dev packages come last. */
    private static BugReport of(Key key, List<SharedCause.Member> found) {
        List<SharedCause.Member> members = found.stream()
                .sorted(Comparator.comparing((SharedCause.Member member) -> isForTests(member.subject()))
                        .thenComparing(
                                member -> Stanza.isDevelopment(member.subject().name())))
                .toList();
        SubjectReport subject = members.get(0).subject();
        FindingReport finding = members.get(0).finding();
        BugTemplate template = TEMPLATES_BY_RULE.get(key.rule());
        String predicate = template == null
                ? "fails the check " + key.rule()
                : template.predicateAbout(PosixPath.name(finding.data().detail()));
        return new BugReport(
                key.source(), key.version(), severity(subject, finding), subject.name() + " " + predicate, members);
    }

    private static String severity(SubjectReport subject, FindingReport finding) {
        BugTemplate template = TEMPLATES_BY_RULE.get(finding.rule());
        if (template == null || isNoMissingDependency(subject, finding)) {
            return finding.severity() == Severity.ERROR ? "important" : "normal";
        }
        return template.severity();
    }

    /** Some rules are serious because they usually mean a missing dependency. These are their other cases. */
    private static boolean isNoMissingDependency(SubjectReport subject, FindingReport finding) {
        return hasEvidence(finding, Evidence.FOUND_AS)
                || hasEvidence(finding, Evidence.FOUND_AT)
                || (finding.rule().equals(RuleIds.DANGLING_SYMLINK) && !Stanza.isDevelopment(subject.name()));
    }

    private static boolean isWorthABug(SubjectReport subject, FindingReport finding, ArchiveReport archive) {
        String severity = severity(subject, finding);
        if (finding.severity() == Severity.INFO
                || finding.meansUnproved()
                || severity.equals(BugTemplate.NOT_DRAFTED)) {
            return false;
        }
        // A test suite leaves kernels out on purpose, and nobody picks it by its field.
        boolean isMinorInTests =
                finding.severity() == Severity.WARNING && !severity.equals(SERIOUS) && isForTests(subject);
        boolean isWishForStable = archive.isStable() && finding.rule().equals(RuleIds.FIELD_MISSING);
        return !isMinorInTests && !isWishForStable;
    }

    private static boolean isForTests(SubjectReport subject) {
        return subject.name().matches(".*-(tests?|bench)(-.*)?");
    }

    /** The maintainer can do nothing about cruft or a fault in a dependency, and need do nothing if a binNMU helps. */
    private static boolean isForOthersToMend(
            FindingReport finding, SubjectReport.Debian debian, ArchiveReport archive) {
        if (debian.droppedBy() != null || hasEvidence(finding, Evidence.THROUGH)) {
            return true;
        }
        if (!finding.rule().equals(RuleIds.EXPECTED_TARGET_MISSING)) {
            return false;
        }
        // This rule's detail names the library that lacks the target, and is empty if the package's own code does.
        return !finding.data().detail().isEmpty() || getsBinNmu(debian.source(), archive);
    }

    private static boolean getsBinNmu(String source, ArchiveReport archive) {
        return archive.rebuilds().stream()
                .anyMatch(rebuild -> rebuild.source().equals(source) && rebuild.sourceKnown() && rebuild.nmu() != null);
    }

    private static boolean hasEvidence(FindingReport finding, String label) {
        return finding.evidence().stream().anyMatch(evidence -> evidence.label().equals(label));
    }

    FindingReport firstFinding() {
        return members.get(0).finding();
    }

    String rule() {
        return firstFinding().rule();
    }

    /** The Justification pseudo-header, which only a release-critical bug has. */
    Optional<String> justification() {
        if (!severity.equals(SERIOUS)) {
            return Optional.empty();
        }
        return Optional.of(
                rule().equals(RuleIds.DEPENDENCY_UNINSTALLABLE) ? "the package is uninstallable" : "Policy 3.5");
    }
}
