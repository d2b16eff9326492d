package org.rocmaudit.internal.archive.view;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.archive.transition.PlanText;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.output.text.FindingText;
import org.rocmaudit.internal.output.text.Lines;
import org.rocmaudit.internal.output.text.MatrixText;
import org.rocmaudit.internal.output.text.ResultLine;

/** The text report of {@code archive}: a summary, the findings from the worst down, what each GPU lacks, and the result. */
public final class ArchiveText {
    private static final int WIDTH = 100;

    private static final List<FindingText.Part> FINDINGS =
            List.of(FindingText.Part.ERRORS, FindingText.Part.WARNINGS, FindingText.Part.NOTES);

    private ArchiveText() {}

    /** Whether a file that opens like this is such a report. Earlier releases began with whichever section was not empty. */
    public static boolean wrote(String opening) {
        return Format.beginsWith(
                        "\n?(Shared causes\n|Source .*\n)?" + FindingText.firstLinePattern(),
                        "\n?What blocks the transition\n",
                        "What is uploaded from \\S+, in build order\n",
                        "\n?[0-9]+ source packages? to rebuild, dependencies first\n",
                        "Built for\n( +[0-9 ]+\n)*gfx",
                        "\n?.*: [0-9]+ of [0-9]+ packages? (audited, [0-9]+ read with|listed from the index)")
                .test(opening);
    }

    public static String render(Report report, ArchiveReport archive, View view) {
        Lines out = new Lines(view.colour());
        if (view.quiet()) {
            FINDINGS.forEach(part -> writeFindings(report, view, part, out));
            writeSimulatedChanges(archive, out);
            return out.toString();
        }
        writeSummary(report, archive, view, out);
        // With an overlay, the transition is the question, and most findings are ones that the suite has anyway.
        OverlayView.steps(archive).forEach(table -> writeTable(table, out));
        if (archive.overlay() != null) {
            writePlan(archive, out);
        }
        OverlayView.effects(report, archive).forEach(table -> writeTable(table, out));
        FINDINGS.forEach(part -> writeFindings(report, view, part, out));
        GpuGapsText.write(report, view, out);
        if (view.matrix()) {
            MatrixText.builtFor(report, out);
            MatrixText.runsOn(report, out);
        }
        if (archive.overlay() == null && PlanText.isAskedFor(archive)) {
            writePlan(archive, out);
        }
        writeSimulatedChanges(archive, out);
        ResultLine.write(report, view, out.add(""));
        return out.toString();
    }

    private static void writeSummary(Report report, ArchiveReport archive, View view, Lines out) {
        out.add(summary(report, archive));
        archive.run()
                .passedOver()
                .forEach((reason, count) -> out.detail("skipped", Words.count(count, "package") + ": " + reason));
        new FindingText(report, view, FindingText.Part.NOTES, out).writeCounted(report.subjects());
        if (archive.isReal() && !archive.ciPairs().isEmpty()) {
            out.detail(
                    "to test",
                    Words.count(archive.ciPairs().size(), "pair") + " of package and GPU; --format ci lists them");
        }
    }

    private static void writePlan(ArchiveReport archive, Lines out) {
        out.section(Words.count(archive.rebuilds().size(), "source package") + " to rebuild, dependencies first");
        PlanText.rebuilds(archive, out);
    }

    /** A table has three columns. The last is broken between words, and a long first cell stands above its row. */
    private static void writeTable(OverlayView.Table table, Lines out) {
        out.section(table.title());
        List<List<String>> rows = new ArrayList<>(table.rows().isEmpty() ? List.of() : List.of(table.heading()));
        table.rows().forEach(row -> rows.add(row.cells()));
        int firstWidth = columnWidth(rows, 0);
        int secondWidth = columnWidth(rows, 1);
        for (List<String> row : rows) {
            String first = row.get(0);
            if (first.length() > firstWidth) {
                out.wrapped("  ", "  ", first, WIDTH);
                first = "";
            }
            String start = "  " + Lines.pad(first, firstWidth) + "  " + Lines.pad(row.get(1), secondWidth) + "  ";
            out.wrapped(start, " ".repeat(firstWidth + secondWidth + 6), row.get(2), WIDTH);
        }
        if (!table.note().isEmpty()) {
            out.wrapped("  ", "  ", table.note(), WIDTH);
        }
    }

    /** A cell that is wider than a third of the page does not widen its column. */
    private static int columnWidth(List<List<String>> rows, int column) {
        return rows.stream()
                .mapToInt(row -> row.get(column).length())
                .filter(width -> width <= WIDTH / 3)
                .max()
                .orElse(0);
    }

    private static void writeFindings(Report report, View view, FindingText.Part part, Lines out) {
        FindingText findings = new FindingText(report, view, part, out);
        Set<FindingReport> grouped = findings.groupedIn(report.subjects());
        SortedMap<String, List<SubjectReport>> bySource = new TreeMap<>();
        for (SubjectReport subject : report.subjects()) {
            if (findings.hasAny(subject, grouped)) {
                SubjectReport.Debian debian = subject.debian();
                String source = debian == null
                        ? subject.name()
                        : debian.source() + " " + debian.sourceVersion() + ", " + debian.maintainer();
                bySource.computeIfAbsent(source, key -> new ArrayList<>()).add(subject);
            }
        }
        if (!view.quiet() && !(grouped.isEmpty() && bySource.isEmpty())) {
            out.section(Words.capitalised(Words.label(part)));
        }
        findings.writeSharedCauses(report.subjects(), /* nameSubjects= */ true);
        for (Map.Entry<String, List<SubjectReport>> source : bySource.entrySet()) {
            if (!view.quiet()) {
                out.section("Source " + source.getKey());
            }
            source.getValue().forEach(subject -> findings.writeSubject(subject, /* nameSubject= */ true, grouped));
        }
        report.findings().forEach(finding -> findings.write("", finding));
    }

    /** As in "sid, as of 2026-10-30: 9 of 70000 packages audited, 12 read with their dependencies (1 error)". */
    public static String summary(Report report, ArchiveReport archive) {
        ArchiveReport.Run run = archive.run();
        StringBuilder text = new StringBuilder(requireNonNullElse(archive.title(), "repository"));
        if (archive.index().date() != null) {
            text.append(", as of " + Words.fields(archive.index().date(), 'T').get(0));
        }
        if (run.shard() != null) {
            text.append(", shard " + run.shard());
        }
        if (archive.pretended() != null) {
            text.append(", as --pretend changes it");
        }
        int audited = report.subjects().size();
        text.append(": " + audited + " of " + Words.count(Math.max(audited, run.packages()), "package"));
        text.append(
                run.indexOnly()
                        ? " listed from the index, none read"
                        : " audited, " + run.packagesRead() + " read with their dependencies");
        return text + ResultLine.counts(report.subjects());
    }

    /** Writes what --pretend changes, and nothing without that option. */
    public static void writeSimulatedChanges(ArchiveReport archive, Lines out) {
        List<ArchiveReport.Change> changes = archive.pretended();
        if (changes == null) {
            return;
        }
        List<List<String>> rows = new ArrayList<>();
        for (ArchiveReport.Change change : changes) {
            String stops = change.lost().isEmpty() ? "" : "would stop running on " + Words.spaced(change.lost()) + " ";
            String starts = change.gained().isEmpty() ? "" : "would start running on " + Words.spaced(change.gained());
            rows.add(List.of(change.name() + ":" + change.architecture(), stops + starts));
        }
        out.add("")
                .add("What --pretend changes: " + Words.count(changes.size(), "package"))
                .table("  ", rows);
    }
}
