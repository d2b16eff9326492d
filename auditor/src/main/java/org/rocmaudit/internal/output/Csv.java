package org.rocmaudit.internal.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.text.Words;

/** The matrix and the CI pairs as RFC 4180 tables. */
public final class Csv {
    private Csv() {}

    public static String matrix(Report report) {
        List<String> columns = Matrix.of(report).columns();
        StringBuilder out = new StringBuilder(row(Stream.concat(
                Stream.of("package", "version", "architecture", "source", "maintainer"), columns.stream())));
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = requireNonNullElse(
                    subject.debian(), new SubjectReport.Debian("", "", "", "", List.of(), "", null, null));
            out.append(row(Stream.concat(
                    Stream.of(
                            subject.name(),
                            requireNonNullElse(subject.version(), ""),
                            debian.architecture(),
                            debian.source(),
                            debian.maintainer()),
                    columns.stream()
                            .map(name -> Optional.ofNullable(
                                            subject.code().coverage().get(name))
                                    .map(Words::label)
                                    .orElse("")))));
        }
        return out.toString();
    }

    public static String ciPairs(ArchiveReport archive) {
        return row(Stream.of("package", "architecture", "gpu", "through"))
                + archive.ciPairs().stream()
                        .map(pair -> row(
                                Stream.of(pair.name(), pair.architecture(), pair.gpu(), Words.label(pair.through()))))
                        .collect(joining());
    }

    private static String row(Stream<String> cells) {
        return cells.map(Csv::cell).collect(joining(",", "", "\n"));
    }

    /** A spreadsheet would run a cell that begins like a formula. */
    private static String cell(String text) {
        String safe = Printable.of(text);
        if (!safe.isBlank() && "=+-@".indexOf(safe.strip().charAt(0)) >= 0) {
            safe = "'" + safe;
        }
        return safe.contains(",") || safe.contains("\"") || safe.contains(";")
                ? "\"" + safe.replace("\"", "\"\"") + "\""
                : safe;
    }
}
