package org.rocmaudit.internal.report.render;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.check.Evidence;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.place.assemble.Pruned;
import org.rocmaudit.internal.report.FileReport;
import org.rocmaudit.internal.report.Report;
import org.rocmaudit.internal.report.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** The text report: for each finding one greppable line, its evidence and a remedy; then what was read. */
public final class CheckText {
    private CheckText() {}

    public static String render(Report report, View view) {
        if (report.archive() != null) {
            return ArchiveText.render(report, report.archive(), view);
        }
        Lines out = new Lines(view.colour());
        for (SubjectReport subject : report.subjects()) {
            findings(subject, subject.isPackage() || report.subjects().size() > 1, view, out);
            if (!view.quiet()) {
                summary(subject, view, out);
            }
        }
        report.findings().forEach(finding -> finding("", finding, view, out));
        return out.toString();
    }

    static void findings(SubjectReport subject, boolean named, View view, Lines out) {
        for (Finding finding : subject.findings()) {
            // An unreadable input's message begins with its own name.
            boolean selfNamed = finding.message().startsWith(subject.name())
                    && finding.rule().equals(Rules.UNREADABLE_FILE);
            finding(selfNamed || !(named || finding.path() == null) ? "" : subject.name(), finding, view, out);
        }
        for (Finding finding : view.showOverrides() ? subject.overridden() : List.<Finding>of()) {
            String reason = requireNonNullElse(finding.overrideReason(), "");
            out.add("", Lines.Tone.NOTE, "overridden", " " + headline(subject.name(), finding))
                    .detail("reason", reason.isEmpty() ? "none given" : reason);
        }
    }

    static void finding(String subject, Finding finding, View view, Lines out) {
        if (view.quiet() && !view.fails(finding)) {
            return;
        }
        out.add(
                "",
                Lines.Tone.of(finding.severity()),
                Words.label(finding.severity()),
                " " + headline(subject, finding));
        if (!view.quiet()) {
            details(finding).forEach(evidence -> out.detail(evidence.label(), evidence.text()));
        }
    }

    static String headline(String subject, Finding finding) {
        return finding.rule() + " " + (subject.isEmpty() ? "" : subject + (finding.path() == null ? ": " : " "))
                + finding.context();
    }

    static List<Evidence> details(Finding finding) {
        List<Evidence> details = new ArrayList<>(finding.evidence());
        if (finding.fix() != null) {
            details.add(new Evidence("fix", finding.fix()));
        }
        return details;
    }

    private static void summary(SubjectReport subject, View view, Lines out) {
        if (subject.kernels() == null && subject.filesRead() == 0) {
            return;
        }
        boolean failed = subject.findings().stream().anyMatch(view::fails);
        String verdict = failed ? "failed" : "passed";
        out.add(
                subject.title() + ": ",
                failed ? Lines.Tone.BAD : Lines.Tone.GOOD,
                subject.complete() ? verdict : "incomplete",
                counts(List.of(subject)));
        out.detail("read", whatWasRead(subject));
        if (!subject.built().isEmpty()) {
            out.detail(
                    "built",
                    Words.spaced(subject.built())
                            + (subject.built().equals(subject.declared()) ? " (as declared)" : ""));
        }
        if (subject.rocmRelease() != null) {
            out.detail("ROCm", subject.rocmRelease());
        }
        SubjectReport.Libraries closure = subject.closure();
        if (closure != null && closure.binaries() > 0) {
            out.detail(
                    "closure",
                    Words.count(closure.binaries(), "binary") + ", "
                            + Words.count(closure.resolved().size(), "library") + " resolved"
                            + (closure.external().isEmpty()
                                    ? ""
                                    : ", " + closure.external().size() + " external ("
                                            + Words.firstFew(closure.external()) + ")"));
        }
        if (closure != null && !closure.notChecked().isEmpty()) {
            out.detail("not checked", Words.firstFew(closure.notChecked()));
        }
        if (subject.pruned() != null) {
            out.detail("pruned", describe(subject.pruned()));
        }
    }

    static String describe(Pruned pruned) {
        return Words.count(pruned.files(), "file") + ", saving " + Words.bytes(pruned.bytes())
                + (pruned.unmatched().isEmpty() ? "" : "; nothing matches " + Words.firstFew(pruned.unmatched()));
    }

    static String whatWasRead(SubjectReport subject) {
        int bundles = subject.files().stream().mapToInt(FileReport::bundles).sum();
        String where = subject.kind().isWholeSystem() ? " outside packages" : "";
        return Words.count(subject.filesRead(), "file") + " (" + Words.bytes(subject.bytesRead()) + "), "
                + (subject.files().isEmpty() ? "no GPU code" : subject.files().size() + " with GPU code") + where
                + (bundles == 0 ? "" : " in " + Words.count(bundles, "bundle"));
    }

    /** Empty, or the numbers of findings in brackets. */
    static String counts(List<SubjectReport> subjects) {
        List<String> parts = new ArrayList<>();
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING, Severity.INFO)) {
            long count = subjects.stream()
                    .flatMap(subject -> subject.findings().stream())
                    .filter(finding -> finding.severity() == severity)
                    .count();
            parts.add(severity == Severity.INFO ? count + " info" : Words.count(count, Words.label(severity)));
        }
        parts.add(subjects.stream()
                        .mapToInt(subject -> subject.overridden().size())
                        .sum() + " overridden");
        parts.add(subjects.stream().mapToInt(subject -> subject.known().size()).sum() + " in the baseline");
        parts.removeIf(part -> part.startsWith("0 "));
        return parts.isEmpty() ? "" : " (" + String.join(", ", parts) + ")";
    }
}
