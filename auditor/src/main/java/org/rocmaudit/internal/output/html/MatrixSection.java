package org.rocmaudit.internal.output.html;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.ResultLine;

/**
 * The filters of a page, and its two tables of subjects by GPU. Every subject has a row, even one without GPU code,
 * because report.js filters the whole page by these rows.
 *
 * @param hasVerdicts whether the report says what runs; if not, the page opens with the built-for table
 */
public record MatrixSection(List<GpuName> gpuNames, boolean hasVerdicts, Grid runsOn, Grid builtFor) {
    /**
     * A name that the GPU filter accepts, such as "gfx11-generic" or a product's, with the processors that it means.
     *
     * @param aliases the patterns of targets.txt that mean the same, separated by commas
     */
    record GpuName(String name, List<String> gpus, boolean suggested, String aliases) {}

    record Grid(List<Cell> legend, List<String> columns, List<Row> rows) {}

    record Row(RowSubject subject, List<Cell> cells) {}

    /** The style is a class of report.css. The meaning, which may be empty, is the tooltip or the legend's text. */
    record Cell(String style, String sign, String meaning) {}

    /** What both tables show of a subject, and what the filters match: the level, the lacking GPUs and the search text. */
    record RowSubject(
            String id,
            Link link,
            String title,
            String severity,
            String counts,
            int level,
            List<String> lacks,
            String searchText) {}

    public static MatrixSection of(
            Report report, Matrix matrix, Anchors anchors, Function<SubjectReport, Link> linkTo) {
        List<String> allGpus = Stream.concat(
                        matrix.gpus().stream(),
                        TargetTable.bundled().gpus().stream().map(GpuTarget::processor))
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        List<SubjectReport> gpuUsersFirst = report.subjects().stream()
                .sorted(Comparator.comparing(subject -> !subject.concernsGpus()))
                .toList();
        List<Row> runsOn = new ArrayList<>();
        List<Row> builtFor = new ArrayList<>();
        for (SubjectReport subject : gpuUsersFirst) {
            RowSubject shown = new RowSubject(
                    anchors.of(subject),
                    linkTo.apply(subject),
                    subject.title(),
                    subject.worst().map(Words::label).orElse(""),
                    ResultLine.counts(List.of(subject)).replaceAll("[()]", ""),
                    subject.worst().map(MatrixSection::level).orElse(0),
                    allGpus.stream().filter(gpu -> lacks(subject, gpu)).toList(),
                    searchText(report, subject));
            runsOn.add(new Row(
                    shown,
                    matrix.gpus().stream().map(gpu -> runsOnCell(subject, gpu)).toList()));
            builtFor.add(new Row(
                    shown,
                    matrix.columns().stream()
                            .map(target -> builtForCell(subject, target))
                            .toList()));
        }
        return new MatrixSection(
                gpuNames(allGpus, matrix.listed(report)),
                report.subjects().stream().anyMatch(MatrixSection::wasJudged),
                new Grid(runsOnLegend(), matrix.gpus(), runsOn),
                new Grid(builtForLegend(), matrix.columns(), builtFor));
    }

    /** The number by which the severity filter compares: 1 for info, 2 for a warning and 3 for an error. */
    public static int level(Severity severity) {
        return List.of(Severity.values()).indexOf(severity) + 1;
    }

    private static List<GpuName> gpuNames(List<String> allGpus, Predicate<String> listed) {
        TargetTable table = TargetTable.bundled();
        List<GpuName> names = new ArrayList<>();
        for (String gpu : allGpus) {
            names.add(new GpuName(gpu, List.of(gpu), listed.test(gpu), table.aliasesOf(gpu)));
        }
        for (Processor processor : table.processors()) {
            String target = processor.name();
            if (processor.isGeneric()) {
                List<String> members = table.members(target);
                names.add(new GpuName(target, members, members.stream().anyMatch(listed), ""));
            } else {
                for (String product : processor.productNames()) {
                    names.add(new GpuName(product, List.of(target), listed.test(target), ""));
                }
            }
        }
        table.families().forEach((family, members) -> names.add(new GpuName(family, members, false, "")));
        return names;
    }

    private static List<Cell> runsOnLegend() {
        return Stream.of(Sign.values())
                .map(kind -> new Cell(Words.label(kind), kind.symbol(), kind.meaning()))
                .toList();
    }

    private static Cell runsOnCell(SubjectReport subject, String gpu) {
        RunsCell cell = RunsCell.of(subject, gpu);
        return new Cell(
                Words.label(cell.kind()), cell.kind().symbol(), cell.why().isEmpty() ? "" : gpu + ": " + cell.why());
    }

    private static List<Cell> builtForLegend() {
        List<Cell> legend = new ArrayList<>();
        for (Coverage coverage : Coverage.values()) {
            Matrix.Legend shown = Matrix.legend(coverage);
            legend.add(new Cell(Words.label(coverage), shown.sign(), shown.meaning()));
        }
        legend.add(new Cell("partly", "p", "built, but runs only in part: something else limits it"));
        legend.add(
                new Cell("library", "n", "(any other small letter) built, but does not run: something else stops it"));
        legend.add(new Cell("none", "", "not built for it, so it runs only if it needs no code of its own"));
        return legend;
    }

    private static Cell builtForCell(SubjectReport subject, String target) {
        Coverage coverage = subject.code().coverage().get(target);
        if (coverage == null) {
            return new Cell("none", "", "");
        }
        String sign = Matrix.sign(subject, target);
        String meaning = target + ": " + Matrix.legend(coverage).meaning();
        if (!Matrix.isStopped(subject, target)) {
            return new Cell(Words.label(coverage), sign, meaning);
        }
        return RunsCell.of(subject, target).kind() == Sign.PARTLY
                ? new Cell("partly", sign, meaning + ", but runs only in part")
                : new Cell("library", sign, meaning + ", but does not run");
    }

    private static boolean wasJudged(SubjectReport subject) {
        return subject.wasRead() && subject.verdicts().answers() != null;
    }

    /** For a subject without verdicts, as in an --index-only run, the built or declared targets decide. */
    private static boolean lacks(SubjectReport subject, String gpu) {
        if (wasJudged(subject)) {
            return RunsCell.mayUseGpu(subject) && RunsCell.of(subject, gpu).lacks();
        }
        Coverage coverage = subject.code().coverage().get(gpu);
        boolean covered = coverage != null && (coverage.isWhole() || coverage == Coverage.DECLARED);
        return subject.concernsGpus() && !covered;
    }

    private static String searchText(Report report, SubjectReport subject) {
        Set<String> words = new LinkedHashSet<>();
        words.add(subject.title());
        SubjectReport.Debian debian = subject.debian();
        if (debian != null) {
            words.add(debian.source());
            words.add(debian.architecture());
            words.addAll(subject.maintainers());
        }
        words.addAll(report.frontendsOf(subject));
        words.addAll(subject.built());
        words.addAll(requireNonNullElse(subject.code().declared(), List.of()));
        subject.files().forEach(file -> words.add(file.path()));
        for (FindingReport finding : SubjectSection.shownFindings(subject)) {
            words.add(finding.rule());
            words.add(finding.message());
            words.addAll(finding.places());
        }
        return String.join(" ", words);
    }
}
