package org.rocmaudit.internal.output.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;

/** A target that a build drops is missed by several rules and packages. A text report shows that as one error. */
final class DroppedTargets {
    private static final Set<String> RULES =
            Set.of(RuleIds.DECLARED_TARGET_MISSING, RuleIds.FILE_LACKS_TARGET, RuleIds.EXPECTED_TARGET_MISSING);

    private final IdentityHashMap<FindingReport, List<SharedCause.Member>> echoes = new IdentityHashMap<>();
    private final Set<FindingReport> allEchoes = Collections.newSetFromMap(new IdentityHashMap<>());

    DroppedTargets(List<SubjectReport> subjects) {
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
        List<FindingReport> leading = new ArrayList<>();
        for (SharedCause.Member member : ofOneSource) {
            FindingReport finding = member.finding();
            FindingReport leader = leading.stream()
                    .filter(earlier ->
                            earlier.data().targets().containsAll(finding.data().targets()))
                    .findFirst()
                    .orElse(null);
            if (leader == null) {
                leading.add(finding);
            } else {
                echoes.computeIfAbsent(leader, any -> new ArrayList<>()).add(member);
                allEchoes.add(finding);
            }
        }
    }

    /** Whether the finding is shown below another. */
    boolean isEcho(FindingReport finding) {
        return allEchoes.contains(finding);
    }

    List<SharedCause.Member> echoesOf(FindingReport finding) {
        return echoes.getOrDefault(finding, List.of());
    }
}
