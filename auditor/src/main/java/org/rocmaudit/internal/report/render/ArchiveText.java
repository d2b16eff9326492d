package org.rocmaudit.internal.report.render;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** An archive run as text, and its rebuild list as wanna-build lines. */
public final class ArchiveText {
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
            if (!archive.run().expected().isEmpty()) {
                out.add("")
                        .add(Words.count(archive.rebuilds().size(), "source package")
                                + " to rebuild, dependencies first");
                rebuilds(archive, out);
            }
            out.add("").add(summary(report, archive));
            rest.counted(report.subjects());
            archive.run().passedOver().forEach((reason, count) -> out.detail("passed over", count + ": " + reason));
            out.detail(
                    "CI", Words.count(archive.ciPairs().size(), "pair") + " of package and GPU to test (--format ci)");
        }
        pretended(archive, out);
        return out.toString();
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
        return requireNonNullElse(archive.run().suite(), "repository")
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

    public static String nmuLines(ArchiveReport archive) {
        return archive.run().expected().isEmpty()
                ? "# No target is expected, so there is nothing to plan; give --dist or --expect.\n"
                : rebuilds(archive, new Lines(false)).toString();
    }

    static Lines rebuilds(ArchiveReport archive, Lines out) {
        if (archive.run().indexOnly()) {
            out.add(
                    "# From the index alone: it misses packages without the field, trusts the field of the rest, and applies no override.");
        }
        if (archive.rebuilds().stream().anyMatch(rebuild -> rebuild.sourceKnown() && rebuild.nmu() != null)) {
            out.add("# The binNMUs help only once the suite's pkg-rocm-tools lists these targets.");
        }
        List<String> unknown = archive.rebuilds().stream()
                .filter(rebuild -> !rebuild.sourceKnown())
                .map(ArchiveReport.SourceRebuild::source)
                .toList();
        if (!unknown.isEmpty()) {
            out.add("# No Sources index tells whether a binNMU changes their targets, or what it must wait for: "
                    + Words.firstFew(unknown));
        }
        for (ArchiveReport.SourceRebuild rebuild : archive.rebuilds()) {
            if (rebuild.note() != null) {
                out.add("# " + rebuild.source() + ": " + rebuild.note());
            }
            out.add(
                    rebuild.nmu() != null
                            ? rebuild.nmu()
                            : "# needs a source upload for " + Words.spaced(rebuild.targets()) + ": " + rebuild.source()
                                    + " (" + rebuild.whyUpload() + ")");
            rebuild.depWaits().forEach(out::add);
        }
        return out;
    }
}
