package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.view.ArchiveText;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Anchors;
import org.rocmaudit.internal.output.html.Html;
import org.rocmaudit.internal.output.html.MatrixSection;
import org.rocmaudit.internal.output.html.Page;
import org.rocmaudit.internal.output.html.SubjectSection;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.support.Json;

/** A static dashboard of an archive run, with its history. */
public final class Site {
    public static final String HISTORY = "history.json";
    public static final String REPORT = "report.json";
    public static final String INDEX = "index.html";
    public static final List<String> FOLDERS = List.of("package", "maintainer", "gpu");

    private static final int RUNS_SHOWN = 30;

    private final Report report;
    private final History history;
    private final Anchors anchors;
    private final Predicate<String> supported;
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
        this.supported = Matrix.supported(report);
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
        site.files.put(REPORT, Json.pretty(report));
        site.files.put(HISTORY, Json.pretty(history));
        site.overview();
        report.subjects().forEach(site::packagePage);
        site.byAddress.forEach(site::maintainerPage);
        site.gpus.forEach(site::gpuPage);
        return site.files;
    }

    /** The pages that come and go with a report's packages. */
    public static List<String> pagesOf(Report report) {
        Site site = new Site(report, History.EMPTY);
        return Stream.concat(
                        report.subjects().stream().map(subject -> site.linkTo(subject, "")),
                        site.byAddress.keySet().stream().map(address -> "maintainer/" + address + ".html"))
                .toList();
    }

    /** Two teams can share a mailing list, so a person is a name and an address together. */
    private static String address(String person) {
        return Anchors.slug(person.toLowerCase(Locale.ROOT));
    }

    private String linkTo(SubjectReport subject, String up) {
        return up + "package/" + anchors.of(subject) + ".html";
    }

    private void overview() {
        ArchiveReport archive = Objects.requireNonNull(report.archive());
        String summary = ArchiveText.summary(report, archive);
        Page page = new Page(summary, Resources.text("report.js"));
        Html.heading(
                page,
                summary
                        + (archive.index().date() == null
                                ? ", as of " + history.day(history.runs().size() - 1)
                                : "") + ".");
        page.put("<a href=\"report.json\">The report as JSON</a></p>");
        Html.navigation(
                page,
                report,
                List.of(
                        Map.entry("gpus", "GPUs"),
                        Map.entry("maintainers", "Maintainers"),
                        Map.entry("trend", "Trend")));
        Html.overlay(page, report);
        MatrixSection matrix = new MatrixSection(page, report, anchors, subject -> linkTo(subject, ""));
        matrix.filters();
        page.put(history.runs().size() == 1 ? "<p>This is the first run, so every finding counts as new.</p>" : "");
        Stream.of(History.State.values()).forEach(state -> changes(page, state, any -> true, ""));
        matrix.tables();
        Html.acrossPackages(page, report, anchors, subject -> linkTo(subject, ""));
        trend(page);
        page.put("<h2 id=\"_gpus\">GPUs</h2><p>");
        Predicate<String> listed = Matrix.listed(report);
        gpus.stream()
                .filter(gpu -> listed.test(gpu.name()))
                .forEach(gpu -> page.put(
                        "<a href=\"gpu/{}.html\" title=\"{}\">{}</a>", gpu.name(), gpu.products(), gpu.name()));
        page.put("</p><h2 id=\"_maintainers\">Maintainers and uploaders</h2><ul>");
        byAddress.forEach((address, subjects) -> page.put(
                "<li><a href=\"maintainer/{}.html\">{}</a>{}</li>",
                address,
                nameByAddress.getOrDefault(address, ""),
                CheckText.counts(subjects)));
        page.put("</ul>");
        files.put(INDEX, page.finish());
    }

    private void changes(Page page, History.State state, Predicate<History.Seen> shown, String up) {
        String title = title(state);
        Collection<List<History.Seen>> findings =
                History.grouped(history.inLastRun(state).filter(shown));
        page.put(
                "<details id=\"{}\"{}><summary><b>{} in the last run: {}</b> <output></output></summary><ul>",
                title.toLowerCase(Locale.ROOT).replace(' ', '-'),
                findings.isEmpty() || findings.size() > 10 ? "" : " open",
                title,
                findings.size());
        for (List<History.Seen> parts : findings) {
            History.Seen seen = parts.get(0);
            Optional<SubjectReport> owner =
                    report.subjects().stream().filter(seen::isOf).findFirst();
            page.put(
                    "<li data-subject=\"{}\" data-level=\"{}\"><b class=\"{}\">{}</b>",
                    owner.map(anchors::of).orElse(""),
                    MatrixSection.level(seen.severity()),
                    Words.label(seen.severity()),
                    Words.label(seen.severity()));
            owner.ifPresentOrElse(
                    subject -> page.put("<a href=\"{}\">{}</a>", linkTo(subject, up), anchors.label(subject)),
                    () -> page.put("{}", seen.name()));
            page.put("{} {}{}</li>", seen.rule(), seen.message(), parts(parts));
        }
        page.put("</ul></details>");
    }

    private static String title(History.State state) {
        return switch (state) {
            case STANDING -> "New";
            case FIXED -> "Fixed";
            case UNREADABLE -> "Unreadable";
            case NO_LONGER_AUDITED -> "No longer audited";
        };
    }

    /** The places and targets that are meant, of all that a message may name. */
    public static String parts(List<History.Seen> parts) {
        List<String> names = parts.stream()
                .map(seen -> (seen.place() + " " + seen.key()).strip())
                .filter(name -> !name.isEmpty())
                .toList();
        return names.isEmpty() ? "" : " [" + Words.firstFew(names) + "]";
    }

    private void trend(Page page) {
        List<History.Run> runs = history.runs();
        int most = Math.max(
                1,
                runs.stream()
                        .mapToInt(run -> Math.max(run.errors(), run.warnings()))
                        .max()
                        .orElse(1));
        page.put(
                "<h2 id=\"_trend\">Trend</h2><table class=\"trend\"><tr><th>Date</th><th>Packages</th><th>Errors</th><th>Warnings</th></tr>");
        for (int i = runs.size() - 1; i >= Math.max(0, runs.size() - RUNS_SHOWN); i--) {
            History.Run run = runs.get(i);
            page.put(
                    "<tr><td>{}</td><td>{}</td><td><meter class=\"error\" value=\"{}\" max=\"{}\"></meter> {}</td><td><meter class=\"warning\" value=\"{}\" max=\"{}\"></meter> {}</td></tr>",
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

    private Page subpage(String title) {
        Page page = new Page(title, Resources.text("report.js"));
        page.put(
                "<p><a href=\"../index.html\">Overview</a> of {}</p><h1>{}</h1>",
                Objects.requireNonNullElse(
                        Objects.requireNonNull(report.archive()).title(), "the repository"),
                title);
        return page;
    }

    private void packagePage(SubjectReport subject) {
        Page page = subpage(anchors.title(subject));
        page.put(
                "<p>{}",
                subject.debian() == null ? "" : "Source " + subject.debian().source() + ".");
        subject.people()
                .forEach(person -> page.put("<br><a href=\"../maintainer/{}.html\">{}</a>", address(person), person));
        page.put("</p>");
        new SubjectSection(page, report, anchors, history, supported).write(subject);
        for (History.State state : List.of(History.State.UNREADABLE, History.State.FIXED)) {
            Collection<List<History.Seen>> gone = History.grouped(history.findings().stream()
                    .filter(seen -> seen.isOf(subject) && seen.dates().state() == state));
            page.put(gone.isEmpty() ? "" : "<h2>" + title(state) + "</h2>");
            gone.forEach(parts -> parts.stream()
                    .collect(Collectors.groupingBy(History.Seen::dates, LinkedHashMap::new, Collectors.toList()))
                    .forEach((dates, some) -> page.put(
                            "<p>{} {}{} (first seen {}, {} {})</p>",
                            some.get(0).rule(),
                            some.get(0).message(),
                            parts(some),
                            history.day(dates.firstSeen()),
                            Words.label(state),
                            history.day(dates.changed()))));
        }
        SubjectSection.rules(page, SubjectSection.shownOf(subject));
        files.put(linkTo(subject, ""), page.finish());
    }

    private void maintainerPage(String address, List<SubjectReport> subjects) {
        Page page = subpage(nameByAddress.getOrDefault(address, ""));
        changes(page, History.State.STANDING, seen -> subjects.stream().anyMatch(seen::isOf), "../");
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
        List<ArchiveReport.Change> changes = Optional.ofNullable(report.archive())
                .map(ArchiveReport::overlay)
                .map(OverlayReport::changes)
                .orElse(List.of());
        for (boolean lost : List.of(true, false)) {
            List<String> names = changes.stream()
                    .filter(change -> (lost ? change.lost() : change.gained()).contains(gpu.name()))
                    .map(ArchiveReport.Change::name)
                    .distinct()
                    .toList();
            if (!names.isEmpty()) {
                page.put("<p><b>It {}:</b> {}</p>", lost ? "loses" : "gains", Words.spaced(names));
            }
        }
        for (RunsCell.Kind kind : RunsCell.Kind.values()) {
            List<SubjectReport> subjects = report.subjects().stream()
                    .filter(subject -> RunsCell.of(subject, gpu.name()).kind() == kind)
                    .toList();
            if (kind != RunsCell.Kind.NONE && !subjects.isEmpty()) {
                page.put(
                        "<h2>{} ({})</h2><table class=\"stacks\"><tr><th>Package</th><th>Why</th><th>Its code</th></tr>",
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
