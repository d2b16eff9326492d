package org.rocmaudit.internal.output.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;

/** A target that a build drops is missed by several rules and packages. A text report shows that as one error. */
final class DroppedTargets {
    private static final Set<String> RULES =
            Set.of(RuleIds.DECLARED_TARGET_MISSING, RuleIds.FILE_LACKS_TARGET, RuleIds.EXPECTED_TARGET_MISSING);

    static final DroppedTargets NONE = new DroppedTargets(List.of());

    private final IdentityHashMap<FindingReport, List<SharedCause.Member>> echoes = new IdentityHashMap<>();
    private final IdentityHashMap<FindingReport, SubjectReport> shownWith = new IdentityHashMap<>();

    /** An archive's report goes by package, and shows each finding by itself. */
    static DroppedTargets in(Report report) {
        return report.archive() != null ? NONE : new DroppedTargets(report.subjects());
    }

    private DroppedTargets(List<SubjectReport> subjects) {
        Map<String, List<SharedCause.Member>> bySource = new HashMap<>();
        for (SubjectReport subject : subjects) {
            SubjectReport.Debian debian = subject.debian();
            for (FindingReport finding : subject.findings()) {
                if (debian != null && isAboutLackingTargets(finding)) {
                    bySource.computeIfAbsent(debian.source() + " " + debian.sourceVersion(), any -> new ArrayList<>())
                            .add(new SharedCause.Member(subject, finding));
                }
            }
        }
        bySource.values().forEach(this::join);
    }

    private static boolean isAboutLackingTargets(FindingReport finding) {
        return finding.severity() == Severity.ERROR
                && RULES.contains(finding.rule())
                && !finding.data().targets().isEmpty();
    }

    /** A fault in a package's own code leads, and not that of a binary which only loads it. */
    private void join(List<SharedCause.Member> ofOneSource) {
        ofOneSource.sort(
                Comparator.comparing(member -> !member.finding().data().detail().isEmpty()));
        List<SharedCause.Member> leading = new ArrayList<>();
        for (SharedCause.Member member : ofOneSource) {
            FindingReport finding = member.finding();
            SharedCause.Member leader = leading.stream()
                    .filter(earlier -> earlier.finding()
                            .data()
                            .targets()
                            .containsAll(finding.data().targets()))
                    .findFirst()
                    .orElse(null);
            if (leader == null) {
                leading.add(member);
            } else {
                echoes.computeIfAbsent(leader.finding(), any -> new ArrayList<>())
                        .add(member);
                shownWith.put(finding, leader.subject());
            }
        }
    }

    /** Whether the finding is shown below another. */
    boolean isEcho(FindingReport finding) {
        return shownWith.containsKey(finding);
    }

    List<SharedCause.Member> echoesOf(FindingReport finding) {
        return echoes.getOrDefault(finding, List.of());
    }

    /** The other packages whose errors stand for some of this one's. */
    List<String> leadersOf(SubjectReport subject) {
        return subject.findings().stream()
                .map(shownWith::get)
                .filter(Objects::nonNull)
                .map(SubjectReport::name)
                .filter(name -> !name.equals(subject.name()))
                .distinct()
                .toList();
    }
}
