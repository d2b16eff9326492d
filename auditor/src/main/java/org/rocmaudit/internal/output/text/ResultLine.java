package org.rocmaudit.internal.output.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.RunStatus;
import org.rocmaudit.internal.output.View;

/** The last line of a text report, which speaks for the whole run, and the counts of findings in it. */
public final class ResultLine {
    private static final String UNREAD_NEVER_PASSES =
            "; what could not be read or checked does not pass. If a file is damaged, download or build it again";

    private ResultLine() {}

    /** As in "Result: failed in libdemo1 (1 error, 2 warnings)". */
    public static void write(Report report, View view, Lines out) {
        if (view.lostOutput()) {
            write(
                    out,
                    Lines.Tone.of(RunStatus.INCOMPLETE),
                    RunStatus.INCOMPLETE.words(),
                    "; a file of --output could not be written");
            return;
        }
        RunStatus status = view.statusOf(report.allFindings());
        List<String> names = report.subjects().stream()
                .filter(subject -> view.statusOf(subject.findings().stream()) == status)
                .map(report.labels())
                .toList();
        boolean namesThem = status != RunStatus.PASSED && report.subjects().size() > 1 && !names.isEmpty();
        String meaning =
                switch (status) {
                    case INCOMPLETE -> UNREAD_NEVER_PASSES;
                    case NOT_PROVED -> "; the inputs do not show whether it runs";
                    case FAILED, PASSED -> report.isIndexOnly() ? "; only the index was read, and no package" : "";
                };
        List<String> counts = counts(report.allFindings(), report.subjects(), DroppedTargets.in(report));
        write(
                out,
                Lines.Tone.of(status),
                status.words(),
                (namesThem ? " in " + Words.firstFew(names) : "")
                        + inParentheses(counts)
                        + meaning
                        + blockersOf(report));
    }

    /** They are no findings, so without this a blocked transition could end on a bare "passed". */
    private static String blockersOf(Report report) {
        long sources = Stream.ofNullable(report.archive())
                .flatMap(archive -> Stream.ofNullable(archive.overlay()))
                .flatMap(overlay -> Stream.ofNullable(overlay.blockers()))
                .flatMap(List::stream)
                .map(OverlayReport.Blocker::source)
                .distinct()
                .count();
        return sources == 0
                ? ""
                : ". Apart from the findings, the transition is blocked by " + Words.count(sources, "source package");
    }

    /** For a run that could not read or check all that it needed, whatever the rest says. */
    public static String incomplete(boolean colour) {
        Lines out = new Lines(colour);
        write(out, Lines.Tone.of(RunStatus.INCOMPLETE), RunStatus.INCOMPLETE.words(), UNREAD_NEVER_PASSES);
        return out.toString();
    }

    public static void write(Lines out, Lines.Tone tone, String result, String rest) {
        out.add("Result: ", tone, result, rest);
    }

    /** As in " (1 error, 2 warnings, 3 overridden)"; empty without findings. */
    public static String counts(List<SubjectReport> subjects) {
        Stream<FindingReport> findings = subjects.stream().flatMap(subject -> subject.findings().stream());
        return inParentheses(counts(findings, subjects, DroppedTargets.NONE));
    }

    /** A finding that is shown below another package's is not counted again, so that package is named instead. */
    static String counts(List<SubjectReport> subjects, DroppedTargets dropped) {
        List<String> parts = new ArrayList<>();
        dropped.leadersOf(subjects.get(0)).forEach(leader -> parts.add("see the error of " + leader));
        parts.addAll(counts(subjects.stream().flatMap(subject -> subject.findings().stream()), subjects, dropped));
        return inParentheses(parts);
    }

    private static List<String> counts(
            Stream<FindingReport> findings, List<SubjectReport> subjects, DroppedTargets dropped) {
        Map<Severity, Long> bySeverity = findings.filter(finding -> !dropped.isEcho(finding))
                .collect(Collectors.groupingBy(FindingReport::severity, Collectors.counting()));
        int overridden = 0;
        int known = 0;
        for (SubjectReport subject : subjects) {
            overridden += subject.triaged().overridden().size();
            known += subject.triaged().known().size();
        }
        return Stream.of(
                        Words.count(bySeverity.getOrDefault(Severity.ERROR, 0L), "error"),
                        Words.count(bySeverity.getOrDefault(Severity.WARNING, 0L), "warning"),
                        bySeverity.getOrDefault(Severity.INFO, 0L) + " info",
                        overridden + " overridden",
                        known + " in the baseline")
                .filter(part -> !part.startsWith("0 "))
                .toList();
    }

    private static String inParentheses(List<String> parts) {
        return parts.isEmpty() ? "" : " (" + String.join(", ", parts) + ")";
    }
}
