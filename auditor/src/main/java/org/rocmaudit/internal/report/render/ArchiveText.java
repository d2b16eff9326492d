package org.rocmaudit.internal.report.render;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** An archive run as text. */
public final class ArchiveText {
    private static final int WIDTH = 100;

    private ArchiveText() {}

    static String render(Report report, ArchiveReport archive, View view) {
        Lines out = new Lines(view.colour());
        findings(report, view, new FindingText(view, out, report.labels(), true), out);
        if (!view.quiet()) {
            MatrixText.builtFor(report, out);
            MatrixText.runsOn(report, out);
        }
        FindingText rest = new FindingText(view, out, report.labels(), false);
        findings(report, view, rest, out);
        if (!view.quiet()) {
            OverlayView.of(report).forEach(table -> write(table, out));
            if (PlanText.isAskedFor(archive)) {
                out.add("")
                        .add(Words.count(archive.rebuilds().size(), "source package")
                                + " to rebuild, dependencies first");
                PlanText.rebuilds(archive, out);
            }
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

    /** Where the rows would not fit a terminal, each one's last cell stands below the others. */
    private static void write(OverlayView.Table table, Lines out) {
        out.section(table.title());
        if (new Lines(false).table("  ", table.rows()).toString().lines().allMatch(line -> line.length() <= WIDTH)) {
            out.table("  ", table.rows());
        } else {
            for (List<String> row : table.rows().subList(1, table.rows().size())) {
                out.wrapped("  ", "  ", row.get(0) + table.joint() + row.get(1), WIDTH);
                if (!row.get(2).isEmpty()) {
                    out.wrapped(
                            "      ",
                            "      ",
                            table.rows().get(0).get(2).toLowerCase(Locale.ROOT) + ": " + row.get(2),
                            WIDTH);
                }
            }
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

    static String summary(Report report, ArchiveReport archive) {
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

    static void pretended(ArchiveReport archive, Lines out) {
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
