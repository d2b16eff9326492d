package org.rocmaudit.internal.archive.view;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.rocmaudit.internal.archive.transition.PlanText;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.FindingText;
import org.rocmaudit.internal.output.text.Lines;
import org.rocmaudit.internal.output.text.MatrixText;

/** An archive run as text. */
public final class ArchiveText {
    private static final int WIDTH = 100;

    private ArchiveText() {}

    /** Whether a file that opens like this is such a report. Empty sections are left out, so each may come first. */
    public static boolean wrote(String opening) {
        return Format.beginsWith(
                        "\n?(Shared causes\n|Source .*\n)?" + FindingText.firstLinePattern(),
                        "What is uploaded from \\S+, in build order\n",
                        "\n?[0-9]+ source packages? to rebuild, dependencies first\n",
                        "Built for\n( +[0-9 ]+\n)*gfx",
                        "\n?.*: [0-9]+ of [0-9]+ packages? (audited, [0-9]+ read with|listed from the index)")
                .test(opening);
    }

    public static String render(Report report, ArchiveReport archive, View view) {
        Lines out = new Lines(view.colour());
        findings(report, view, new FindingText(view, out, report.labels(), true), out);
        if (!view.quiet()) {
            OverlayView.of(report).forEach(table -> write(table, out));
            if (PlanText.isAskedFor(archive)) {
                PlanText.rebuilds(
                        archive,
                        out.section(Words.count(archive.rebuilds().size(), "source package")
                                + " to rebuild, dependencies first"));
            }
            MatrixText.builtFor(report, out);
            MatrixText.runsOn(report, out);
        }
        FindingText rest = new FindingText(view, out, report.labels(), false);
        findings(report, view, rest, out);
        if (!view.quiet()) {
            out.add("").add(summary(report, archive));
            rest.counted(report.subjects());
            archive.run().passedOver().forEach((reason, count) -> out.detail("passed over", count + ": " + reason));
            if (archive.isReal()) {
                out.detail(
                        "CI",
                        Words.count(archive.ciPairs().size(), "pair") + " of package and GPU to test (--format ci)");
            }
        }
        pretended(archive, out);
        return out.toString();
    }

    /** The last column is broken between words. Long first cells stand above their row. */
    private static void write(OverlayView.Table table, Lines out) {
        out.section(table.title());
        int[] widths = IntStream.range(0, 2)
                .map(i -> table.rows().stream()
                        .mapToInt(row -> row.get(i).length())
                        .filter(width -> width <= WIDTH / 3)
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : table.rows()) {
            boolean fits = row.get(0).length() <= widths[0];
            if (!fits) {
                out.wrapped("  ", "  ", row.get(0), WIDTH);
            }
            String start = "  " + Lines.pad(fits ? row.get(0) : "", widths[0]) + "  " + Lines.pad(row.get(1), widths[1])
                    + "  ";
            out.wrapped(start, " ".repeat(widths[0] + widths[1] + 6), row.get(2), WIDTH);
        }
        if (!table.note().isEmpty()) {
            out.wrapped("  ", "  ", table.note(), WIDTH);
        }
    }

    private static void findings(Report report, View view, FindingText findings, Lines out) {
        Set<FindingReport> grouped = findings.groupedIn(report.subjects());
        if (!grouped.isEmpty()) {
            out.section("Shared causes");
            findings.sharedCauses(report.subjects(), true);
        }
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
        bySource.forEach((source, subjects) -> {
            if (!view.quiet()) {
                out.section("Source " + source);
            }
            subjects.forEach(subject -> findings.ofSubject(subject, true, grouped));
        });
        report.findings().forEach(finding -> findings.add("", finding));
    }

    public static String summary(Report report, ArchiveReport archive) {
        return requireNonNullElse(archive.title(), "repository")
                + (archive.index().date() == null
                        ? ""
                        : ", as of " + Words.fields(archive.index().date(), 'T').get(0))
                + (archive.run().shard() == null
                        ? ""
                        : ", shard " + archive.run().shard())
                + (archive.pretended() == null ? "" : ", not as it is but under --pretend") + ": "
                + report.subjects().size() + " of "
                + Words.count(Math.max(report.subjects().size(), archive.run().packages()), "package")
                + (archive.run().indexOnly()
                        ? " listed from the index, none read"
                        : " audited, " + archive.run().packagesRead() + " read with their dependencies")
                + CheckText.counts(report.subjects());
    }

    public static void pretended(ArchiveReport archive, Lines out) {
        if (archive.pretended() != null) {
            out.add("")
                    .add("What --pretend changes: "
                            + Words.count(archive.pretended().size(), "package"));
            out.table(
                    "  ",
                    archive.pretended().stream()
                            .map(change -> List.of(
                                    change.name() + ":" + change.architecture(),
                                    (change.lost().isEmpty()
                                                    ? ""
                                                    : "would stop running on " + Words.spaced(change.lost()) + " ")
                                            + (change.gained().isEmpty()
                                                    ? ""
                                                    : "would start running on " + Words.spaced(change.gained()))))
                            .toList());
        }
    }
}
