package org.rocmaudit.internal.output.text;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.View;

/** The text report of {@code check}: the errors of all subjects, and then each subject's other findings and summary. */
public final class CheckText {
    private CheckText() {}

    /** Whether a file that opens like this is such a report: it begins with a finding, or with a subject's summary. */
    public static boolean wrote(String opening) {
        return Format.beginsWith(
                        FindingText.firstLinePattern(),
                        ".*: (passed|failed|not proved|incomplete)( \\(.*\\))?\n  read ")
                .test(opening);
    }

    public static String render(Report report, View view) {

        Lines out = new Lines(view.colour());
        DroppedTargets dropped = new DroppedTargets(report.subjects());
        for (FindingText.Part part : FindingText.Part.values()) {
            FindingText findings = new FindingText(report, view, part, out);
            for (SubjectReport subject : report.subjects()) {
                boolean nameSubject = subject.isPackage() || report.subjects().size() > 1;
                List<SubjectReport> alone = List.of(subject);
                findings.writeSubject(subject, nameSubject, findings.groupedIn(alone));
                findings.writeSharedCauses(alone, nameSubject);
                if (part == FindingText.Part.REST && !view.quiet()) {
                    writeSummary(subject, report.names().apply(subject), dropped, view, out);
                    findings.writeCounted(alone);
                }
            }
            report.findings().forEach(finding -> findings.write("", finding));
        }
        if (!view.quiet()) {
            RunsOnText.together(report, out);
        }
        return out.toString();
    }

    private static void writeSummary(
            SubjectReport subject, String label, DroppedTargets dropped, View view, Lines out) {
        if (!subject.wasRead() && subject.extent().filesRead() == 0) {
            return;
        }
        boolean failed = subject.findings().stream().anyMatch(view::fails);

        out.add(
                label + (subject.version() == null ? "" : " " + subject.version()) + ": ",
                failed ? Lines.Tone.BAD : Lines.Tone.GOOD,
                verdict(subject, failed),
                counts(List.of(subject), dropped));
        out.detail("read", whatWasRead(subject));
        if (subject.extent().manifestDigest() != null) {
            out.detail("manifest", subject.extent().manifestDigest());
        }
        SortedMap<String, List<String>> notOpenedByReason = new TreeMap<>();
        for (SubjectReport.NotOpened file : subject.extent().notOpened()) {
            notOpenedByReason
                    .computeIfAbsent(file.why(), why -> new ArrayList<>())
                    .add(file.path());
        }
        notOpenedByReason.forEach((why, paths) -> out.detail("not opened", Words.firstFew(paths) + " (" + why + ")"));
        if (!subject.built().isEmpty()) {
            out.detail(
                    "built",
                    Words.spaced(subject.built())
                            + (subject.built().equals(subject.code().declared()) ? " (as declared)" : ""));
        }
        RunsOnText.of(subject).ifPresent(text -> out.detail("runs on", text));
        if (!subject.extent().entries().isEmpty() && subject.kind().startsItsOwnProcesses()) {
            out.detail("limited to", Words.firstFew(subject.extent().entries()) + " and what that loads");
        }
        if (subject.release().application() != null) {
            subject.release().application().lines().forEach(line -> out.detail("app", line));
        }
        if (subject.release().rocmRelease() != null) {
            out.detail("ROCm", subject.release().rocmRelease());
        }
        if (subject.closure() != null) {
            writeClosure(subject.closure(), out);
        }
        if (subject.extent().pruned() != null) {
            out.detail("pruned", describePruned(subject.extent().pruned()));
        }
    }

    private static String verdict(SubjectReport subject, boolean failed) {
        if (!subject.complete()) {
            return "incomplete";
        }
        if (!failed) {
            return "passed";
        }
        return subject.findings().stream().anyMatch(FindingReport::meansUnproved) ? "not proved" : "failed";
    }

    private static void writeClosure(SubjectReport.Libraries closure, Lines out) {
        if (closure.binaries() > 0) {
            String text = Words.count(closure.binaries(), "binary") + ", "
                    + Words.count(closure.resolved().size(), "library") + " resolved";
            if (!closure.external().isEmpty()) {
                text += ", " + closure.external().size() + " external (" + Words.firstFew(closure.external()) + ")";
            }
            out.detail("closure", text);
        }
        if (!closure.platform().isEmpty()) {
            out.detail(
                    "platform",
                    closure.platform().entrySet().stream()
                                    .map(floor -> floor.getKey() + " " + floor.getValue())
                                    .collect(Collectors.joining(", "))
                            + " or newer");
        }
        if (!closure.notChecked().isEmpty()) {
            out.detail("not checked", Words.firstFew(closure.notChecked()));
        }
    }

    public static String describePruned(Pruned pruned) {
        return Words.count(pruned.files(), "file") + ", saving " + Words.bytes(pruned.bytes())
                + (pruned.unmatched().isEmpty() ? "" : "; nothing matches " + Words.firstFew(pruned.unmatched()));
    }

    /** As in "12 files (3.4 MB), 2 with GPU code in 5 bundles". */
    public static String whatWasRead(SubjectReport subject) {
        int bundles = subject.files().stream().mapToInt(FileReport::bundles).sum();
        String where = subject.kind().isWholeSystem() ? " outside packages" : "";
        return Words.count(subject.extent().filesRead(), "file") + " ("
                + Words.bytes(subject.extent().bytesRead()) + "), "
                + (subject.files().isEmpty() ? "no GPU code" : subject.files().size() + " with GPU code") + where
                + (bundles == 0 ? "" : " in " + Words.count(bundles, "bundle"));
    }

    /** As in " (1 error, 2 warnings, 3 overridden)"; empty without findings. */
    public static String counts(List<SubjectReport> subjects) {
        return counts(subjects, new DroppedTargets(List.of()));
    }

    private static String counts(List<SubjectReport> subjects, DroppedTargets dropped) {
        List<String> parts = new ArrayList<>();
        subjects.stream()
                .flatMap(subject -> dropped.leadersOf(subject).stream())
                .forEach(leader -> parts.add("by the error of " + leader));
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING, Severity.INFO)) {
            long count = subjects.stream()
                    .flatMap(subject -> subject.findings().stream())
                    .filter(finding -> finding.severity() == severity && !dropped.isEcho(finding))
                    .count();
            parts.add(severity == Severity.INFO ? count + " info" : Words.count(count, Words.label(severity)));
        }
        int overridden = 0;
        int known = 0;
        for (SubjectReport subject : subjects) {
            overridden += subject.triaged().overridden().size();
            known += subject.triaged().known().size();
        }
        parts.add(overridden + " overridden");
        parts.add(known + " in the baseline");
        parts.removeIf(part -> part.startsWith("0 "));
        return parts.isEmpty() ? "" : " (" + String.join(", ", parts) + ")";
    }
}
