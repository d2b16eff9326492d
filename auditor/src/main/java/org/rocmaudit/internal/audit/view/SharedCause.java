package org.rocmaudit.internal.audit.view;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.Severity;

/** Findings that one change would mend together, whichever subjects they belong to. */
public record SharedCause(String cause, List<Member> members) {
    /** A finding and its subject. */
    public record Member(SubjectReport subject, FindingReport finding) {}

    /** The causes of more than one finding, worst first. */
    public static List<SharedCause> among(List<SubjectReport> subjects) {
        record Key(String rule, Severity severity, String cause) {}
        Map<Key, SharedCause> causes = new LinkedHashMap<>();
        for (SubjectReport subject : subjects) {
            for (FindingReport finding : subject.findings()) {
                String cause = finding.cause();
                if (cause != null) {
                    causes.computeIfAbsent(
                                    new Key(finding.rule(), finding.severity(), cause),
                                    key -> new SharedCause(cause, new ArrayList<>()))
                            .members()
                            .add(new Member(subject, finding));
                }
            }
        }
        return causes.values().stream()
                .filter(shared -> shared.members().size() > 1)
                .sorted(Comparator.comparing(
                                (SharedCause shared) -> shared.first().severity())
                        .reversed())
                .toList();
    }

    public static Set<FindingReport> findingsOf(List<SharedCause> causes) {
        Set<FindingReport> findings = Collections.newSetFromMap(new IdentityHashMap<>());
        causes.forEach(shared -> shared.members().forEach(member -> findings.add(member.finding())));
        return findings;
    }

    public FindingReport first() {
        return members.get(0).finding();
    }
}
