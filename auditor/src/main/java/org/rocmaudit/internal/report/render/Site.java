package org.rocmaudit.internal.report.render;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.io.json.JsonWriter;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.Processor;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.report.History;
import org.rocmaudit.internal.report.RunsCell;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.report.json.TargetUsage;
import org.rocmaudit.internal.text.Resources;
import org.rocmaudit.internal.text.Words;

/** A static dashboard of an archive run, with its history. */
public final class Site {
    public static final String HISTORY = "history.json";
    public static final String REPORT = "report.json";
    public static final Set<String> TOP_LEVEL = Set.of("index.html", REPORT, HISTORY, "package", "maintainer", "gpu");

    private static final int RUNS_SHOWN = 30;

    private final Report report;
    private final History history;
    private final Anchors anchors;
    private final Map<String, String> files = new TreeMap<>();
    private final SortedMap<String, List<SubjectReport>> byAddress = new TreeMap<>();
    private final Map<String, String> nameByAddress = new HashMap<>();
    private final List<Processor> gpus = TargetTable.bundled().processors().stream()
            .filter(processor -> !processor.isGeneric())
            .toList();

    private Site(Report report, History history) {
        this.report = report;
        this.history = history;
        this.anchors = new Anchors(report);
        for (SubjectReport subject : report.subjects()) {
            subject.people().forEach(person -> nameByAddress.putIfAbsent(address(person), person));
            subject.people().stream()
                    .map(Site::address)
                    .distinct()
                    .forEach(address -> byAddress
                            .computeIfAbsent(address, key -> new ArrayList<>())
                            .add(subject));
        }
    }

    /** Each file by its path in the site. */
    public static Map<String, String> render(Report report, History history) {
        Site site = new Site(report, history);
        site.files.put(REPORT, JsonWriter.pretty(report));
        site.files.put(HISTORY, JsonWriter.pretty(history));
        site.overview();
        report.subjects().forEach(site::packagePage);
        site.byAddress.forEach(site::maintainerPage);
        site.gpus.forEach(site::gpuPage);
        return site.files;
    }

    /** Two teams can share a mailing list, so a person is a name and an address together. */
    private static String address(String person) {
        return Anchors.slug(person.toLowerCase(Locale.ROOT));
    }

    private String linkTo(SubjectReport subject, String up) {
        return up + "package/" + anchors.of(subject) + ".html";
    }

    private void overview() {
        String summary = ArchiveText.summary(report, Objects.requireNonNull(report.archive()));
        Page page = new Page(summary, Resources.text("report.js"));
        page.put(
                "<h1>rocm-audit</h1><p>{}, as of {}. <a href=\"report.json\">The report as JSON</a></p>",
                summary,
                history.day(history.runs().size() - 1));
        page.put(history.runs().size() == 1 ? "<p>This is the first run, so every finding counts as new.</p>" : "");
        changes(page, "New", history.newInLastRun(), "");
        changes(page, "Fixed", history.fixedInLastRun(), "");
        new MatrixSection(page, report, anchors, subject -> linkTo(subject, "")).write();
        Html.acrossPackages(page, report, anchors, subject -> linkTo(subject, ""));
        trend(page);
        page.put("<h2>GPUs</h2><p>");
        gpus.forEach(
                gpu -> page.put("<a href=\"gpu/{}.html\" title=\"{}\">{}</a>", gpu.name(), gpu.products(), gpu.name()));
        page.put("</p><h2>Maintainers and uploaders</h2><ul>");
        byAddress.forEach((address, subjects) -> page.put(
                "<li><a href=\"maintainer/{}.html\">{}</a>{}</li>",
                address,
                nameByAddress.getOrDefault(address, ""),
                CheckText.counts(subjects)));
        page.put("</ul>");
        files.put("index.html", page.finish());
    }

    private void changes(Page page, String title, List<History.Seen> findings, String up) {
        page.put(
                "<details id=\"{}\"{}><summary><b>{} in the last run: {}</b></summary><ul>",
                title.toLowerCase(Locale.ROOT),
                findings.isEmpty() || findings.size() > 10 ? "" : " open",
                title,
                findings.size());
        for (History.Seen seen : findings) {
            page.put("<li><b class=\"{}\">{}</b>", Words.label(seen.severity()), Words.label(seen.severity()));
            report.subjects().stream()
                    .filter(subject -> isOf(seen, subject))
                    .findFirst()
                    .ifPresentOrElse(
                            subject -> page.put("<a href=\"{}\">{}</a>", linkTo(subject, up), anchors.label(subject)),
                            () -> page.put("{}", seen.name()));
            page.put("{} {}</li>", seen.rule(), seen.message());
        }
        page.put("</ul></details>");
    }

    private static boolean isOf(History.Seen seen, SubjectReport subject) {
        return seen.name().equals(subject.name()) && seen.architecture().equals(subject.architecture());
    }

    private void trend(Page page) {
        List<History.Run> runs = history.runs();
        int most = Math.max(
                1,
                runs.stream()
                        .mapToInt(run -> Math.max(run.errors(), run.warnings()))
                        .max()
                        .orElse(1));
        page.put("<h2>Trend</h2><table><tr><th>Date</th><th>Packages</th><th>Errors</th><th>Warnings</th></tr>");
        for (int i = runs.size() - 1; i >= Math.max(0, runs.size() - RUNS_SHOWN); i--) {
            History.Run run = runs.get(i);
            page.put(
                    "<tr><td>{}</td><td>{}</td><td><meter value=\"{}\" max=\"{}\"></meter> {}</td><td><meter value=\"{}\" max=\"{}\"></meter> {}</td></tr>",
                    history.day(i),
                    run.packages(),
                    run.errors(),
                    most,
                    run.errors(),
                    run.warnings(),
                    most,
                    run.warnings());
        }
        page.put("</table>");
    }

    private static Page subpage(String title) {
        Page page = new Page(title, Resources.text("report.js"));
        page.put("<p><a href=\"../index.html\">Overview</a></p><h1>{}</h1>", title);
        return page;
    }

    private void packagePage(SubjectReport subject) {
        Page page = subpage(anchors.label(subject) + " " + Objects.requireNonNullElse(subject.version(), ""));
        page.put(
                "<p>{}",
                subject.debian() == null ? "" : "Source " + subject.debian().source() + ".");
        subject.people()
                .forEach(person -> page.put("<br><a href=\"../maintainer/{}.html\">{}</a>", address(person), person));
        page.put("</p>");
        new SubjectSection(page, report, anchors, history).write(subject);
        List<History.Seen> fixed = history.findings().stream()
                .filter(seen -> seen.fixed() != null && isOf(seen, subject))
                .toList();
        page.put(fixed.isEmpty() ? "" : "<h2>Fixed</h2>");
        fixed.forEach(seen -> page.put(
                "<p>{} {} (first seen {}, fixed {})</p>",
                seen.rule(),
                seen.message(),
                history.day(seen.firstSeen()),
                history.day(Objects.requireNonNull(seen.fixed()))));
        SubjectSection.rules(page, SubjectSection.shownOf(subject));
        files.put(linkTo(subject, ""), page.finish());
    }

    private void maintainerPage(String address, List<SubjectReport> subjects) {
        Page page = subpage(nameByAddress.getOrDefault(address, ""));
        changes(
                page,
                "New",
                history.newInLastRun().stream()
                        .filter(seen -> subjects.stream().anyMatch(subject -> isOf(seen, subject)))
                        .toList(),
                "../");
        page.put("<table><tr><th>Package</th><th>Findings</th></tr>");
        for (SubjectReport subject : subjects.stream()
                .sorted(Comparator.comparing(
                        each -> each.worst().orElse(null), Comparator.nullsLast(Comparator.<Severity>reverseOrder())))
                .toList()) {
            page.put("<tr><td><a href=\"{}\">{}</a></td><td>", linkTo(subject, "../"), anchors.label(subject));
            subject.findings()
                    .forEach(finding -> page.put(
                            "<div><b class=\"{}\">{}</b> <a href=\"{}#{}\">{}</a> {}</div>",
                            Words.label(finding.severity()),
                            Words.label(finding.severity()),
                            linkTo(subject, "../"),
                            anchors.of(subject, finding),
                            finding.rule(),
                            finding.message()));
            page.put("</td></tr>");
        }
        page.put("</table>");
        files.put("maintainer/" + address + ".html", page.finish());
    }

    private void gpuPage(Processor gpu) {
        Page page = subpage(gpu.name());
        page.put("<p>{}</p>", gpu.products());
        for (RunsCell.Kind kind : RunsCell.Kind.values()) {
            List<SubjectReport> subjects = report.subjects().stream()
                    .filter(subject -> RunsCell.of(subject, gpu.name()).kind() == kind)
                    .toList();
            if (kind != RunsCell.Kind.NONE && !subjects.isEmpty()) {
                page.put(
                        "<h2>{} ({})</h2><table><tr><th>Package</th><th>Why</th><th class=\"size\">Its code</th></tr>",
                        kind.meaning(),
                        Words.count(subjects.size(), "package"));
                subjects.forEach(subject -> page.put(
                        "<tr><td><a href=\"{}\">{}</a></td><td>{}</td><td>{}</td></tr>",
                        linkTo(subject, "../"),
                        anchors.label(subject),
                        RunsCell.of(subject, gpu.name()).why(),
                        subject.usage().stream()
                                .filter(usage ->
                                        GpuTarget.processorOf(usage.target()).equals(gpu.name())
                                                || usage.target().equals(gpu.generic()))
                                .reduce(TargetUsage::plus)
                                .map(TargetUsage::describeSize)
                                .orElse("")));
                page.put("</table>");
            }
        }
        files.put("gpu/" + gpu.name() + ".html", page.finish());
    }
}
