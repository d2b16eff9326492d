package org.rocmaudit.internal.output.html;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.ResultLine;

/** A report as one self-contained page. */
public final class Html {
    private Html() {}

    /**
     * All that the page of {@code check} shows. An archive's page shows it too, among sections of its own.
     *
     * @param overrideFindings the findings about the run's override files
     */
    public record Content(
            String title,
            List<Span> summary,
            MatrixSection matrix,
            List<SharedCauseBlock> sharedCauses,
            List<FindingBlock> overrideFindings,
            List<FoldedSubject> subjects,
            List<RuleSection> rules) {}

    /** A subject's section below a heading that folds it away. */
    record FoldedSubject(
            String id, String title, String counts, String origin, boolean hasError, SubjectSection section) {}

    public static String render(Report report) {
        List<String> inputs = report.subjects().stream()
                .filter(subject -> subject.kind().startsItsOwnProcesses())
                .map(SubjectReport::name)
                .toList();
        String summary = Words.firstFew(inputs) + ResultLine.counts(report.subjects());
        return Templates.render("check.ftlh", content(report, summary));
    }

    public static Content content(Report report, String summary) {
        Anchors anchors = new Anchors(report);
        Function<SubjectReport, Link> linkTo = subject -> new Link("#" + anchors.of(subject), anchors.label(subject));
        Predicate<String> supported = Matrix.supported(report);
        List<FindingBlock> overrideFindings = new ArrayList<>();
        for (FindingReport finding : report.findings()) {
            overrideFindings.add(FindingBlock.aboutOverrides(finding, overrideFindings.size()));
        }
        List<FindingReport> allFindings = new ArrayList<>(report.findings());
        List<FoldedSubject> subjects = new ArrayList<>();
        for (SubjectReport subject : report.subjects()) {
            allFindings.addAll(SubjectSection.shownFindings(subject));
            subjects.add(new FoldedSubject(
                    anchors.of(subject),
                    anchors.title(subject),
                    ResultLine.counts(List.of(subject)),
                    origin(subject),
                    subject.worst().orElse(null) == Severity.ERROR,
                    SubjectSection.of(report, subject, anchors, supported, finding -> List.of())));
        }
        return new Content(
                summary,
                Span.withDates(summary),
                MatrixSection.of(report, Matrix.of(report), anchors, linkTo),
                SharedCauseBlock.allIn(report, anchors, linkTo),
                overrideFindings,
                subjects,
                RuleSection.namedBy(allFindings));
    }

    private static String origin(SubjectReport subject) {
        SubjectReport.Debian debian = subject.debian();
        return debian == null ? Words.label(subject.kind()) : "source " + debian.source() + ", " + debian.maintainer();
    }
}
