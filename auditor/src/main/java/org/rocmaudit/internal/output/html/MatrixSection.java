package org.rocmaudit.internal.output.html;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.CheckText;

/** The filters, the legends and both views of the matrix. Every subject has a row, so counts agree with what is shown. */
public record MatrixSection(Page page, Report report, Anchors anchors, Function<SubjectReport, String> address) {
    private static final TargetTable TABLE = TargetTable.bundled();

    private static List<String> everyGpu(Matrix matrix) {
        return Stream.concat(matrix.gpus().stream(), TABLE.gpus().stream().map(GpuTarget::processor))
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    public void tables() {
        Matrix matrix = Matrix.of(report);
        List<String> gpus = matrix.gpus();
        List<String> everyGpu = everyGpu(matrix);
        List<SubjectReport> rows = report.subjects().stream()
                .sorted(Comparator.comparing(subject -> !subject.concernsGpus()))
                .toList();
        page.put("<section data-view=\"runs\"><p class=\"legend\">");
        Stream.of(RunsCell.Kind.values()).forEach(kind -> legend(Words.label(kind), kind.sign(), kind.meaning()));
        table(
                rows,
                gpus,
                (row, gpu) -> {
                    RunsCell cell = RunsCell.of(row, gpu);
                    cell(
                            Words.label(cell.kind()),
                            cell.kind().sign(),
                            cell.why().isEmpty() ? "" : gpu + ": " + cell.why());
                },
                row -> page.put(
                        "<tr data-subject=\"{}\" data-level=\"{}\" data-lacks=\"{}\" data-text=\"{}\">",
                        anchors.of(row),
                        level(row),
                        Words.spaced(lacked(row, everyGpu)),
                        searchText(row)));
        page.put("<section data-view=\"built\"><p class=\"legend\">");
        Stream.of(Coverage.values())
                .forEach(cell -> legend(Words.label(cell), Matrix.sign(cell), Matrix.consequence(cell)));
        legend("partial", "n", "(any small letter) built, but does not run: something else stops it");
        legend("none", "", "not built for it, so it runs only if it needs no code of its own");
        table(rows, matrix.columns(), this::builtCell, row -> page.put("<tr data-subject=\"{}\">", anchors.of(row)));
    }

    public void filters() {
        Matrix matrix = Matrix.of(report);
        Predicate<String> offered = Matrix.listed(report);
        boolean hasVerdicts = report.subjects().stream()
                .anyMatch(subject -> subject.wasRead() && subject.verdicts().answers() != null);
        page.put(
                "<div id=\"_matrix\"></div><form id=\"filters\"><label>Find <input id=\"text\" type=\"search\" aria-describedby=\"takes\"></label>");
        page.put(
                "<label>Findings <select id=\"severity\"><option value=\"0\">any or none<option value=\"2\">warnings and errors<option value=\"3\">errors</select></label>");
        page.put(
                "<label>Lacks <input id=\"target\" type=\"search\" list=\"gpus\" placeholder=\"gfx1100 or 780M\"></label><datalist id=\"gpus\">");
        // A disabled option is not offered, and is still understood when it is typed.
        BiConsumer<String, List<String>> option = (name, gpus) -> page.put(
                "<option value=\"{}\" data-gpus=\"{}\"{}>",
                name,
                Words.spaced(gpus),
                gpus.stream().anyMatch(offered) ? "" : " disabled");
        everyGpu(matrix).forEach(gpu -> option.accept(gpu, List.of(gpu)));
        for (Processor processor : TABLE.processors()) {
            if (processor.isGeneric()) {
                option.accept(processor.name(), TABLE.members(processor.name()));
            } else {
                processor.productNames().forEach(name -> option.accept(name, List.of(processor.name())));
            }
        }
        String runs = "<option value=\"runs\">runs on";
        String built = "<option value=\"built\">built for";
        page.put("</datalist><label>View <select id=\"view\">" + (hasVerdicts ? runs + built : built + runs)
                + "</select></label>");
        page.put("<output id=\"shown\" aria-live=\"polite\"></output>");
        page.put(
                "<small id=\"takes\" class=\"aside\">Find takes words from a package's name, source, maintainers, targets, files, rules or messages.</small></form>");
    }

    private void legend(String style, String sign, String meaning) {
        page.put("<span><b class=\"cell {}\">{}</b> {}</span>", style, sign, meaning);
    }

    private void table(
            List<SubjectReport> rows,
            List<String> columns,
            BiConsumer<SubjectReport, String> cell,
            Consumer<SubjectReport> start) {
        page.put("</p><div class=\"scroll matrix\" tabindex=\"0\"><table><thead><tr><th>Package</th>");
        columns.forEach(name -> page.put("<th class=\"target\" data-gpu=\"{}\"><span>{}</span></th>", name, name));
        page.put("<th>Findings</th></tr></thead><tbody>");
        for (SubjectReport row : rows) {
            start.accept(row);
            page.put(
                    "<th><a href=\"{}\" title=\"{}\">{}</a></th>", address.apply(row), row.title(), anchors.label(row));
            columns.forEach(name -> cell.accept(row, name));
            page.put(
                    "<td class=\"{}\">{}</td></tr>",
                    row.worst().map(Words::label).orElse(""),
                    CheckText.counts(List.of(row)).replaceAll("[()]", ""));
        }
        page.put("</tbody></table></div></section>");
    }

    private void builtCell(SubjectReport row, String target) {
        Coverage cell = row.code().coverage().get(target);
        boolean stopped = Matrix.isStopped(row, target);
        if (cell == null) {
            cell("none", "", "");
        } else {
            cell(
                    Words.label(stopped ? Coverage.PARTIAL : cell),
                    Matrix.sign(row, target),
                    target + ": " + Matrix.meaning(cell) + (stopped ? ", but does not run" : ""));
        }
    }

    private void cell(String style, String sign, String title) {
        if (title.isEmpty()) {
            page.put("<td class=\"cell {}\">{}</td>", style, sign);
        } else {
            page.put("<td class=\"cell {}\" title=\"{}\">{}</td>", style, title, sign);
        }
    }

    /** Without verdicts, what is declared or built has to do. */
    private static List<String> lacked(SubjectReport row, List<String> gpus) {
        if (row.wasRead() && row.verdicts().answers() != null) {
            return gpus.stream().filter(gpu -> RunsCell.of(row, gpu).lacks()).toList();
        }
        return gpus.stream()
                .filter(gpu -> row.concernsGpus()
                        && Optional.ofNullable(row.code().coverage().get(gpu))
                                .filter(cell -> cell.isWhole() || cell == Coverage.DECLARED)
                                .isEmpty())
                .toList();
    }

    private static int level(SubjectReport row) {
        return row.worst().map(MatrixSection::level).orElse(0);
    }

    public static int level(Severity severity) {
        return List.of(Severity.values()).indexOf(severity) + 1;
    }

    private String searchText(SubjectReport row) {
        SubjectReport.Debian debian = row.debian();
        Stream<String> origin = debian == null
                ? Stream.empty()
                : Stream.concat(Stream.of(debian.source(), debian.architecture()), row.people().stream());
        Stream<String> findings = Stream.concat(row.findings().stream(), row.triaged().overridden().stream())
                .flatMap(finding ->
                        Stream.concat(Stream.of(finding.rule(), finding.message()), finding.places().stream()));
        return Stream.of(
                        Stream.of(row.title()),
                        origin,
                        report.leadsTo(row).stream(),
                        row.built().stream(),
                        Objects.requireNonNullElse(row.code().declared(), List.<String>of()).stream(),
                        row.files().stream().map(FileReport::path),
                        findings)
                .flatMap(words -> words)
                .distinct()
                .collect(Collectors.joining(" "));
    }
}
