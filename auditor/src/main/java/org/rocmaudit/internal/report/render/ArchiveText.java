package org.rocmaudit.internal.report.render;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.report.Matrix;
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
        if (!view.quiet()) {
            matrix(Matrix.of(report), out);
        }
        FindingText findings = new FindingText(view, out);
        Set<FindingReport> grouped = findings.groupedIn(report.subjects());
        if (!grouped.isEmpty()) {
            out.add("").add("Shared causes");
            findings.sharedCauses(report.subjects(), true);
        }
        SortedMap<String, List<SubjectReport>> bySource = new TreeMap<>();
        for (SubjectReport subject : report.subjects()) {
            if (!subject.findings().stream().allMatch(grouped::contains)
                    || (view.showOverrides() && !subject.triaged().overridden().isEmpty())) {
                SubjectReport.Debian debian = subject.debian();
                String source = debian == null
                        ? subject.name()
                        : debian.source() + " " + debian.sourceVersion() + ", " + debian.maintainer();
                bySource.computeIfAbsent(source, key -> new ArrayList<>()).add(subject);
            }
        }
        bySource.forEach((source, subjects) -> {
            if (!view.quiet()) {
                out.add("").add("Source " + source);
            }
            subjects.forEach(subject -> findings.ofSubject(subject, true, grouped));
        });
        report.findings().forEach(finding -> findings.add("", finding));
        if (!view.quiet()) {
            if (!archive.run().expected().isEmpty()) {
                out.add("")
                        .add(Words.count(archive.rebuilds().size(), "source package")
                                + " to rebuild, dependencies first");
                rebuilds(archive, out);
            }
            out.add("").add(summary(report, archive));
            archive.run().passedOver().forEach((reason, count) -> out.detail("passed over", count + ": " + reason));
            out.detail(
                    "CI", Words.count(archive.ciPairs().size(), "pair") + " of package and GPU to test (--format ci)");
        }
        return out.toString();
    }

    static String summary(Report report, ArchiveReport archive) {
        return requireNonNullElse(archive.run().suite(), "repository")
                + (archive.run().shard() == null
                        ? ""
                        : ", shard " + archive.run().shard()) + ": "
                + report.subjects().size() + " of " + Words.count(archive.run().packages(), "package")
                + (archive.run().indexOnly()
                        ? " listed from the index, none read"
                        : " audited, " + archive.run().packagesRead() + " read with their dependencies")
                + CheckText.counts(report.subjects());
    }

    /** Target names stand on end, so that thirty columns fit a terminal. */
    private static void matrix(Matrix matrix, Lines out) {
        if (matrix.rows().isEmpty()) {
            return;
        }
        boolean severalArchitectures = matrix.rows().stream()
                        .map(SubjectReport::architecture)
                        .filter(name -> !name.equals("all"))
                        .distinct()
                        .count()
                > 1;
        Function<SubjectReport, String> label = row -> Printable.of(severalArchitectures ? row.identity() : row.name());
        int width =
                matrix.rows().stream().map(label).mapToInt(String::length).max().orElse(0) + 1;
        List<String> heads = matrix.columns().stream()
                .map(name -> name.replace("gfx", "").replace("-generic", "g").replace("amdgcn", ""))
                .toList();
        int height = heads.stream().mapToInt(String::length).max().orElse(0);
        for (int line = 0; line < height; line++) {
            int fromBottom = height - line;
            out.add(Lines.pad(fromBottom == 1 ? "gfx (g: generic)" : "", Math.max(width, 17))
                    + heads.stream()
                            .map(head ->
                                    head.length() < fromBottom ? " " : "" + head.charAt(head.length() - fromBottom))
                            .collect(joining(" ")));
        }
        Set<Coverage> used = new TreeSet<>();
        boolean stopped = false;
        for (SubjectReport row : matrix.rows()) {
            matrix.columns()
                    .forEach(name ->
                            Optional.ofNullable(row.code().coverage().get(name)).ifPresent(used::add));
            stopped |= matrix.columns().stream().anyMatch(name -> Matrix.isStopped(row, name));
            out.add(Lines.pad(label.apply(row), Math.max(width, 17))
                    + matrix.columns().stream()
                            .map(name -> Matrix.sign(row, name))
                            .collect(joining(" ")));
        }
        out.add(used.stream()
                        .map(cell -> Matrix.sign(cell) + " " + Matrix.meaning(cell))
                        .collect(joining(", "))
                + (stopped ? "; " + Matrix.STOPPED : ""));
    }

    public static String nmuLines(ArchiveReport archive) {
        return rebuilds(archive, new Lines(false)).toString();
    }

    static Lines rebuilds(ArchiveReport archive, Lines out) {
        for (ArchiveReport.SourceRebuild rebuild : archive.rebuilds()) {
            out.add(
                    rebuild.nmu() != null
                            ? rebuild.nmu()
                            : "# needs a source upload for " + Words.spaced(rebuild.targets()) + ": "
                                    + rebuild.source());
        }
        return out;
    }
}
