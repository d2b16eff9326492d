package org.rocmaudit.internal.output.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Printable;

/** The two views of the matrix as text. */
public final class MatrixText {

    private MatrixText() {}

    public static void builtFor(Report report, Lines out) {
        Matrix matrix = Matrix.of(report);
        if (matrix.rows().isEmpty()) {
            return;
        }
        grid(report, matrix.rows(), matrix.columns(), Matrix::sign, out.section("Built for"));
        matrix.rows().stream()
                .flatMap(row -> matrix.columns().stream().map(row.code().coverage()::get))
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .map(Matrix::legend)
                .forEach(cell -> out.add(cell.sign() + " " + cell.meaning()));
        out.add(". is not built for this GPU");
        boolean anyStopped = matrix.rows().stream()
                .anyMatch(row -> matrix.columns().stream().anyMatch(name -> Matrix.isStopped(row, name)));
        if (anyStopped) {
            out.add(Matrix.STOPPED);
        }
    }

    public static void runsOn(Report report, Lines out) {
        List<String> gpus = Matrix.of(report).gpus();
        List<SubjectReport> rows = Matrix.judgedOn(gpus, report);
        if (rows.isEmpty()) {
            return;
        }
        out.add("").add("Runs on");
        grid(report, rows, gpus, (row, gpu) -> RunsCell.of(row, gpu).kind().symbol(), out);
        rows.stream()
                .flatMap(row -> gpus.stream().map(gpu -> RunsCell.of(row, gpu).kind()))
                .distinct()
                .sorted()
                .forEach(kind -> out.add(kind.symbol() + " " + kind.meaning()));
        Function<SubjectReport, String> label = report.labels();
        List<List<String>> limits = new ArrayList<>();
        for (SubjectReport row : rows) {
            List<String> libraries = gpus.stream()
                    .filter(gpu -> RunsCell.of(row, gpu).kind() == Sign.LIBRARY)
                    .flatMap(gpu -> GpuAnswer.among(row.verdicts().answers(), gpu).orElseThrow().limitedBy().stream())
                    .distinct()
                    .toList();
            if (!libraries.isEmpty()) {
                limits.add(List.of(label.apply(row), "is stopped by " + Words.firstFew(libraries)));
            }
        }
        out.table("  ", limits);
    }

    /** Each column's name has a line of its own, so that forty columns fit a terminal. */
    private static void grid(
            Report report,
            List<SubjectReport> rows,
            List<String> columns,
            BiFunction<SubjectReport, String, String> sign,
            Lines out) {
        Function<SubjectReport, String> label = report.labels().andThen(Printable::of);
        int width = rows.stream().map(label).mapToInt(String::length).max().orElse(0) + 1;
        for (int column = 0; column < columns.size(); column++) {
            out.add(" ".repeat(width) + "| ".repeat(column) + columns.get(column));
        }
        rows.forEach(row -> out.add(Lines.pad(label.apply(row), width)
                + Words.spaced(
                        columns.stream().map(name -> sign.apply(row, name)).toList())));
    }
}
