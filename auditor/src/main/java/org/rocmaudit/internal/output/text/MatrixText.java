package org.rocmaudit.internal.output.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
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
    private static final int MIN_LABEL_WIDTH = 17;

    private MatrixText() {}

    public static void builtFor(Report report, Lines out) {
        Matrix matrix = Matrix.of(report);
        if (matrix.rows().isEmpty()) {
            return;
        }
        grid(report, matrix.rows(), matrix.columns(), Matrix::sign, out.section("Built for"));
        String legend = matrix.rows().stream()
                .flatMap(row -> matrix.columns().stream().map(row.code().coverage()::get))
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .map(Matrix::legend)
                .map(cell -> cell.sign() + " " + cell.meaning())
                .collect(Collectors.joining(", "));
        boolean anyStopped = matrix.rows().stream()
                .anyMatch(row -> matrix.columns().stream().anyMatch(name -> Matrix.isStopped(row, name)));
        out.add(legend + (anyStopped ? "; " + Matrix.STOPPED : ""));
    }

    public static void runsOn(Report report, Lines out) {
        List<String> gpus = Matrix.of(report).gpus();
        List<SubjectReport> rows = report.subjects().stream()
                .filter(row -> row.wasRead()
                        && row.verdicts().answers() != null
                        && gpus.stream().anyMatch(gpu -> RunsCell.of(row, gpu).kind() != Sign.NONE))
                .toList();
        if (rows.isEmpty()) {
            return;
        }
        out.add("").add("Runs on");
        grid(
                report,
                rows,
                gpus,
                (row, gpu) -> Lines.pad(RunsCell.of(row, gpu).kind().symbol(), 1),
                out);
        rows.stream()
                .flatMap(row -> gpus.stream().map(gpu -> RunsCell.of(row, gpu).kind()))
                .filter(kind -> kind != Sign.NONE)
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
                limits.add(List.of(label.apply(row), "L: " + Words.firstFew(libraries)));
            }
        }
        out.table("  ", limits);
    }

    /** Target names are written downwards, so that thirty columns fit a terminal. */
    private static void grid(
            Report report,
            List<SubjectReport> rows,
            List<String> columns,
            BiFunction<SubjectReport, String, String> sign,
            Lines out) {
        Function<SubjectReport, String> label = report.labels().andThen(Printable::of);
        int width = Math.max(
                MIN_LABEL_WIDTH,
                rows.stream().map(label).mapToInt(String::length).max().orElse(0) + 1);
        List<String> heads = columns.stream()
                .map(name -> name.replace("gfx", "").replace("-generic", "g").replace("amdgcn", ""))
                .toList();
        for (int line = heads.stream().mapToInt(String::length).max().orElse(0); line > 0; line--) {
            int fromBottom = line;
            out.add(Lines.pad(fromBottom == 1 ? "gfx (g: generic)" : "", width)
                    + Words.spaced(heads.stream()
                            .map(head -> head.length() < fromBottom ? ' ' : head.charAt(head.length() - fromBottom))
                            .toList()));
        }
        rows.forEach(row -> out.add(Lines.pad(label.apply(row), width)
                + Words.spaced(
                        columns.stream().map(name -> sign.apply(row, name)).toList())));
    }
}
