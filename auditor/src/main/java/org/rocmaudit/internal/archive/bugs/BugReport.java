package org.rocmaudit.internal.archive.bugs;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/**
 * The findings of one source package and cause that are worth a bug, and how that is filed.
 *
 * @param sentence what is wrong, beginning with the name of the first member
 */
public record BugReport(
        String source, String version, String severity, String sentence, List<SharedCause.Member> members) {
    private static final String SERIOUS = "serious";
    private static final Map<String, DataLine> FILING = DataLine.parse(Resources.text("drafts.txt")).stream()
            .collect(Collectors.toMap(DataLine::first, row -> row));

    /** What is overridden or in the baseline is known already. */
    public static List<BugReport> among(Report report, ArchiveReport archive) {
        Map<List<String>, List<SharedCause.Member>> groups = new TreeMap<>(Comparator.comparing(Words::spaced));
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = subject.debian();
            for (FindingReport finding : subject.findings()) {
                if (debian != null
                        && isWorthABug(subject, finding, archive)
                        && !isForOthersToMend(finding, debian, archive)) {
                    groups.computeIfAbsent(
                                    List.of(
                                            debian.source(),
                                            debian.sourceVersion(),
                                            finding.rule(),
                                            requireNonNullElse(finding.cause(), "")),
                                    key -> new ArrayList<>())
                            .add(new SharedCause.Member(subject, finding));
                }
            }
        }
        return groups.entrySet().stream()
                .map(group -> of(group.getKey().get(0), group.getKey().get(1), group.getValue()))
                .toList();
    }

    private static BugReport of(String source, String version, List<SharedCause.Member> found) {
        List<SharedCause.Member> members = found.stream()
                .sorted(Comparator.comparing((SharedCause.Member member) -> isForTests(member.subject()))
                        .thenComparing(
                                member -> Stanza.isDevelopment(member.subject().name())))
                .toList();
        SharedCause.Member first = members.get(0);
        DataLine row = FILING.get(first.finding().rule());
        String detail = PosixPath.name(first.finding().data().detail());
        String predicate = row == null
                ? "fails the check " + first.finding().rule()
                : Words.spaced(row.from(2)).replace("{}", detail.isEmpty() ? "a library" : detail);
        return new BugReport(
                source, version, severity(first, row), first.subject().name() + " " + predicate, members);
    }

    private static String severity(SharedCause.Member member, @Nullable DataLine row) {
        FindingReport finding = member.finding();
        // These are a missing dependency only in their usual form.
        boolean isOtherFault = has(finding, Evidence.FOUND_AS)
                || has(finding, Evidence.FOUND_AT)
                || (finding.rule().equals(RuleIds.DANGLING_SYMLINK)
                        && !Stanza.isDevelopment(member.subject().name()));
        if (row == null || isOtherFault) {
            return finding.severity() == Severity.ERROR ? "important" : "normal";
        }
        return row.words().get(1);
    }

    /** A test suite leaves kernels out on purpose, and nobody picks it by its field. A stable release takes no wishes. */
    private static boolean isWorthABug(SubjectReport subject, FindingReport finding, ArchiveReport archive) {
        String severity = severity(new SharedCause.Member(subject, finding), FILING.get(finding.rule()));
        return finding.severity() != Severity.INFO
                && !finding.meansUnproved()
                && !severity.equals("none")
                && !(finding.severity() == Severity.WARNING && !severity.equals(SERIOUS) && isForTests(subject))
                && !(archive.isStable() && finding.rule().equals(RuleIds.FIELD_MISSING));
    }

    private static boolean isForTests(SubjectReport subject) {
        return subject.name().matches(".*-(tests?|bench)(-.*)?");
    }

    /** Cruft can only be removed. A transition needs no bug where a binNMU does it, nor where only a library is behind. */
    private static boolean isForOthersToMend(
            FindingReport finding, SubjectReport.Debian debian, ArchiveReport archive) {
        return debian.droppedBy() != null
                || has(finding, Evidence.THROUGH)
                || (finding.rule().equals(RuleIds.EXPECTED_TARGET_MISSING)
                        && (!finding.data().detail().isEmpty()
                                || archive.rebuilds().stream()
                                        .anyMatch(rebuild -> rebuild.source().equals(debian.source())
                                                && rebuild.sourceKnown()
                                                && rebuild.nmu() != null)));
    }

    private static boolean has(FindingReport finding, String label) {
        return finding.evidence().stream().anyMatch(evidence -> evidence.label().equals(label));
    }

    public FindingReport first() {
        return members.get(0).finding();
    }

    /** What the tracker wants to be told of a release-critical bug. */
    public Optional<String> justification() {
        return Optional.of(
                        first().rule().equals(RuleIds.DEPENDENCY_UNINSTALLABLE)
                                ? "the package is uninstallable"
                                : "Policy 3.5")
                .filter(any -> severity.equals(SERIOUS));
    }
}
