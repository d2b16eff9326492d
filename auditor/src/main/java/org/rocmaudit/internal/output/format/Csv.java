package org.rocmaudit.internal.output.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.Printable;

/** Tables in the CSV of RFC 4180. */
public final class Csv {
    /** A row for each subject, and a column for each target that says whether the subject was built for it. */
    static final Format.Document<Report> MATRIX = new Format.Document<>(
            "csv",
            (report, view) -> matrix(report),
            Format.beginsWith("package,version,architecture,source,maintainer"));

    private Csv() {}

    private static String matrix(Report report) {
        List<String> targets = Matrix.of(report).columns();
        List<String> heading = new ArrayList<>(List.of("package", "version", "architecture", "source", "maintainer"));
        heading.addAll(targets);
        StringBuilder out = new StringBuilder(row(heading));
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = subject.debian();
            List<String> cells = new ArrayList<>(List.of(
                    subject.name(),
                    requireNonNullElse(subject.version(), ""),
                    subject.architecture(),
                    debian == null ? "" : debian.source(),
                    debian == null ? "" : debian.maintainer()));
            for (String target : targets) {
                Coverage coverage = subject.code().coverage().get(target);
                cells.add(coverage == null ? "" : Words.label(coverage));
            }
            out.append(row(cells));
        }
        return out.toString();
    }

    public static String row(List<String> cells) {
        return cells.stream().map(Csv::cell).collect(joining(",", "", "\n"));
    }

    private static String cell(String text) {
        String safe = Printable.of(text);
        // A spreadsheet would run a cell that begins like a formula.
        if (!safe.isBlank() && "=+-@".indexOf(safe.strip().charAt(0)) >= 0) {
            safe = "'" + safe;
        }
        boolean needsQuotes = safe.contains(",") || safe.contains("\"") || safe.contains(";");
        return needsQuotes ? "\"" + safe.replace("\"", "\"\"") + "\"" : safe;
    }
}
