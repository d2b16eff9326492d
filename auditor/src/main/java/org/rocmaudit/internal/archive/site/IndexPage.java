package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.rocmaudit.internal.archive.view.ArchiveSections;
import org.rocmaudit.internal.archive.view.ArchiveText;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.MatrixSection;
import org.rocmaudit.internal.output.html.SharedCauseBlock;
import org.rocmaudit.internal.output.html.Span;
import org.rocmaudit.internal.output.html.Templates;
import org.rocmaudit.internal.output.text.ResultLine;

/** A site's first page: what changed in the last run, the matrix, the trend, and links to all other pages. */
record IndexPage(
        String title,
        List<Span> summary,
        ArchiveSections archive,
        MatrixSection matrix,
        List<ChangeList> changes,
        List<SharedCauseBlock> sharedCauses,
        Trend trend,
        List<GpuLink> gpus,
        List<GroupLink> sources,
        List<GroupLink> maintainers) {
    private static final int RUNS_SHOWN = 30;

    /** The latest runs, newest first. The highest count of any run is the scale of the bars. */
    record Trend(List<TrendRow> runs, int highestCount) {}

    record TrendRow(String day, int packages, int errors, int warnings) {}

    record GpuLink(Link link, String products) {}

    record GroupLink(Link link, String counts) {}

    static String render(Site site) {
        Report report = site.report;
        Matrix matrix = Matrix.of(report);
        Function<SubjectReport, Link> linkTo = subject -> site.linkTo(subject, "");
        String title = ArchiveText.summary(report, site.archive());
        // The title has a date only where the repository has a Release file.
        String date = site.archive().index().date() == null
                ? ", as of " + site.history.day(site.history.runs().size() - 1)
                : "";
        Predicate<String> listed = matrix.listed(report);
        List<GpuLink> gpus = site.gpus.stream()
                .filter(gpu -> listed.test(gpu.name()))
                .map(gpu -> new GpuLink(new Link(Site.gpuPath(gpu), gpu.name()), gpu.products()))
                .toList();
        List<ChangeList> changes = new ArrayList<>();
        for (History.State state : History.State.values()) {
            changes.add(ChangeList.ofLastRun(site, state, seen -> true, ""));
        }
        changes.add(ChangeList.oldestFirst(site));
        IndexPage page = new IndexPage(
                title,
                Span.withDates(title + date + "."),
                ArchiveSections.of(report, linkTo),
                MatrixSection.of(report, matrix, site.anchors, linkTo),
                changes,
                SharedCauseBlock.allIn(report, site.anchors, linkTo),
                trendOf(site.history),
                gpus,
                linksTo(site.sourcesByPath),
                linksTo(site.maintainersByPath));
        return Templates.render("archive/index.ftlh", page);
    }

    private static List<GroupLink> linksTo(Map<String, Site.Group> groupsByPath) {
        List<GroupLink> links = new ArrayList<>();
        groupsByPath.forEach((path, group) ->
                links.add(new GroupLink(new Link(path, group.name()), ResultLine.counts(group.packages()))));
        return links;
    }

    private static Trend trendOf(History history) {
        List<TrendRow> rows = new ArrayList<>();
        int highestCount = 1;
        for (int i = history.runs().size() - 1; i >= 0; i--) {
            History.Run run = history.runs().get(i);
            highestCount = Math.max(highestCount, Math.max(run.errors(), run.warnings()));
            if (rows.size() < RUNS_SHOWN) {
                rows.add(new TrendRow(history.day(i), run.packages(), run.errors(), run.warnings()));
            }
        }
        return new Trend(rows, highestCount);
    }
}
