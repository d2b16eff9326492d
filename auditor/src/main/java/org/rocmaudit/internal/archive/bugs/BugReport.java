package org.rocmaudit.internal.archive.bugs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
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
import org.rocmaudit.internal.model.text.Words;

/**
 * One bug to file: the findings of one source package that have the same cause, on all architectures.
 *
 * @param members the first gives the bug its title and severity
 */
record BugReport(String source, List<SharedCause.Member> members) {
    private static final String SERIOUS = "serious";
    private static final List<String> WORST_FIRST = List.of(SERIOUS, "important", "normal", "minor", "wishlist");

    /** What differs between architectures: the triplet in a path, and the version in a relation. */
    private static final Pattern OF_ONE_ARCHITECTURE = Pattern.compile("\\w+-linux-gnu\\w*| \\([<=>][^)]*\\)");

    private static final Map<String, BugTemplate> TEMPLATES_BY_RULE = readTemplates();

    private static Map<String, BugTemplate> readTemplates() {
        Map<String, BugTemplate> templates = new HashMap<>();
        Rules.all().forEach(rule -> BugTemplate.of(rule).ifPresent(template -> templates.put(rule.id(), template)));
        return templates;
    }

    /** Leaves out the findings that are overridden or in the baseline, as those are known already. */
    static List<BugReport> among(Report report, ArchiveReport archive) {
        Map<String, BugReport> bugs = new TreeMap<>();
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = subject.debian();
            for (FindingReport finding : subject.findings()) {
                if (debian != null
                        && isWorthABug(subject, finding, archive)
                        && !isForOthersToMend(finding, debian, archive)) {
                    bugs.computeIfAbsent(
                                    debian.source() + " " + causeOf(finding),
                                    any -> new BugReport(debian.source(), new ArrayList<>()))
                            .members
                            .add(new SharedCause.Member(subject, finding));
                }
            }
        }
        // The title names the first member, so test and -dev packages come last. Most readers can try amd64.
        Comparator<SharedCause.Member> order = Comparator.comparing((SharedCause.Member member) ->
                        WORST_FIRST.indexOf(severity(member.subject(), member.finding())))
                .thenComparing(member -> isForTests(member.subject()))
                .thenComparing(member -> Stanza.isDevelopment(member.subject().name()))
                .thenComparing(member -> !member.subject().architecture().equals("amd64"));
        bugs.values().forEach(bug -> bug.members.sort(order));
        return List.copyOf(bugs.values());
    }

    /** Libraries that one package would bring are one cause, and other libraries are a cause each. */
    private static String causeOf(FindingReport finding) {
        BugTemplate template = TEMPLATES_BY_RULE.get(finding.rule());
        String name = template != null && template.namesAFile() ? finding.data().detail() : "";
        String cause = shipper(finding).orElse(requireNonNullElse(finding.cause(), name));
        return (template == null ? finding.rule() : template.filedWith()) + " " + onAnyArchitecture(cause);
    }

    static String onAnyArchitecture(String text) {
        return OF_ONE_ARCHITECTURE.matcher(text).replaceAll("");
    }

    /** The first package that has the library which a finding misses. */
    static Optional<String> shipper(FindingReport finding) {
        return finding.evidence().stream()
                .filter(line -> line.label().equals(Evidence.SHIPPED_BY))
                .flatMap(line -> Words.split(line.text()).stream())
                .findFirst();
    }

    /** What is wrong, as in "librocblas4 cannot be installed". */
    String sentence() {
        BugTemplate template = TEMPLATES_BY_RULE.get(rule());
        String predicate = template == null
                ? "fails the check " + rule()
                : template.predicateAbout(
                        PosixPath.name(first().finding().data().detail()));
        return first().subject().name() + " " + predicate;
    }

    /** As Debian's bug tracker names it. */
    String severity() {
        return severity(first().subject(), first().finding());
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

    SharedCause.Member first() {
        return members.get(0);
    }

    String rule() {
        return first().finding().rule();
    }

    List<String> rules() {
        return members.stream()
                .map(member -> member.finding().rule())
                .distinct()
                .toList();
    }

    /** The source's versions. There are several if an architecture lags behind. */
    List<String> versions() {
        return members.stream()
                .map(member -> requireNonNull(member.subject().debian()).sourceVersion())
                .distinct()
                .toList();
    }

    /** The Justification pseudo-header, which only a release-critical bug has. */
    Optional<String> justification() {
        if (!severity().equals(SERIOUS)) {
            return Optional.empty();
        }
        return Optional.of(
                rule().equals(RuleIds.DEPENDENCY_UNINSTALLABLE) ? "the package is uninstallable" : "Policy 3.5");
    }
}
