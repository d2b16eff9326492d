package org.rocmaudit.internal.output.html;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;

/** A cause that several findings share, with a link to each subject that has one of them. */
public record SharedCauseBlock(
        String severity, int level, String rule, String cause, String findingCount, List<Member> subjects) {
    record Member(String id, Link link) {}

    public static List<SharedCauseBlock> allIn(Report report, Anchors anchors, Function<SubjectReport, Link> linkTo) {
        List<SharedCauseBlock> blocks = new ArrayList<>();
        for (SharedCause shared : SharedCause.among(report.subjects())) {
            List<Member> subjects = shared.members().stream()
                    .map(member -> new Member(anchors.of(member.subject()), linkTo.apply(member.subject())))
                    .distinct()
                    .toList();
            Severity severity = shared.first().severity();
            blocks.add(new SharedCauseBlock(
                    Words.label(severity),
                    MatrixSection.level(severity),
                    shared.first().rule(),
                    shared.cause(),
                    Words.count(shared.members().size(), "finding"),
                    subjects));
        }
        return blocks;
    }
}
