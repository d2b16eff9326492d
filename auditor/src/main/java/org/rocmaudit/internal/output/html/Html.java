package org.rocmaudit.internal.output.html;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.site.History;
import org.rocmaudit.internal.archive.transition.PlanText;
import org.rocmaudit.internal.archive.view.ArchiveText;
import org.rocmaudit.internal.archive.view.OverlayView;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.Lines;

/** A report as one page. */
public final class Html {
    private Html() {}

    public static String render(Report report) {
        ArchiveReport archive = report.archive();
        String summary = archive != null
                ? ArchiveText.summary(report, archive)
                : Words.count(report.subjects().size(), "subject") + CheckText.counts(report.subjects());
        Page page = new Page(summary, Resources.text("report.js"));
        Anchors anchors = new Anchors(report);
        Function<SubjectReport, String> address = subject -> "#" + anchors.of(subject);
        heading(page, summary);
        page.put("</p>");
        if (archive != null) {
            navigation(page, report, List.of(Map.entry("subjects", "Findings")));
        }
        if (archive != null && archive.pretended() != null) {
            Lines changes = new Lines(false);
            ArchiveText.pretended(archive, changes);
            page.put("<pre>");
            changes.toString().lines().forEach(line -> page.put("{}", line));
            page.put("</pre>");
        }
        overlay(page, report);
        MatrixSection matrix = new MatrixSection(page, report, anchors, address);
        matrix.filters();
        matrix.tables();
        acrossPackages(page, report, anchors, address);
        page.put("<h2 id=\"_subjects\">Files and findings</h2>");
        for (int i = 0; i < report.findings().size(); i++) {
            SubjectSection.finding(page, "", report.findings().get(i), "overrides-" + i);
            page.put("</dl></div>");
        }
        Predicate<String> supported = Matrix.supported(report);
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = subject.debian();
            page.put(
                    "<details class=\"subject\" id=\"{}\" data-subject=\"{}\"{}>",
                    anchors.of(subject),
                    anchors.of(subject),
                    subject.worst().filter(Severity.ERROR::equals).isPresent() ? " open" : "");
            page.put(
                    "<summary><b>{}</b>{} <span class=\"aside\">{}</span></summary>",
                    anchors.title(subject),
                    CheckText.counts(List.of(subject)),
                    debian == null
                            ? Words.label(subject.kind())
                            : "source " + debian.source() + ", " + debian.maintainer());
            new SubjectSection(page, report, anchors, History.EMPTY, supported).write(subject);
            page.put("</details>");
        }
        SubjectSection.rules(
                page,
                Stream.concat(
                        report.findings().stream(), report.subjects().stream().flatMap(SubjectSection::shownOf)));
        return page.finish();
    }

    /** Leaves its paragraph open. A date is kept on one line. */
    public static void heading(Page page, String summary) {
        page.put("<h1>rocm-audit</h1><p>"
                + Printable.markup(summary).replaceAll("[0-9]{4}-[0-9]{2}-[0-9]{2}", "<time>$0</time>"));
    }

    /** Links to the sections, by id and title. A section's id begins with an underscore, as no package's does. */
    public static void navigation(Page page, Report report, List<Map.Entry<String, String>> last) {
        ArchiveReport archive = requireNonNull(report.archive());
        page.put("<nav>");
        Stream.of(
                        OverlayView.of(report).stream().map(table -> Map.entry(table.id(), table.shortTitle())),
                        Stream.of(Map.entry("matrix", "Packages")),
                        Stream.of(Map.entry("plan", "Plan"))
                                .filter(any -> !archive.rebuilds().isEmpty()),
                        last.stream())
                .flatMap(links -> links)
                .forEach(link -> page.put("<a href=\"#_{}\">{}</a>", link.getKey(), link.getValue()));
        page.put("</nav>");
    }

    public static void overlay(Page page, Report report) {
        for (OverlayView.Table table : OverlayView.of(report)) {
            page.put(
                    "<details id=\"_{}\" {}><summary><b>{}</b></summary><div class=\"scroll\"><table class=\"stacks\">",
                    table.id(),
                    table.id().equals("uploads") ? "" : " open",
                    table.title());
            for (int i = 0; i < table.rows().size(); i++) {
                List<String> head = table.rows().get(0);
                List<String> row = table.rows().get(i);
                if (i == 0) {
                    page.put("<tr><th>{}</th><th>{}</th><th>{}</th></tr>", row.toArray());
                } else {
                    page.put(
                            "<tr><td>{}</td><td data-label=\"{}\">{}</td><td data-label=\"{}\">{}</td></tr>",
                            row.get(0),
                            head.get(1),
                            row.get(1),
                            head.get(2),
                            row.get(2));
                }
            }
            page.put("</table></div><p>{}</p></details>", table.note());
        }
    }

    /** The rebuild plan, the shared causes, and what was not audited. */
    public static void acrossPackages(
            Page page, Report report, Anchors anchors, Function<SubjectReport, String> address) {
        ArchiveReport archive = report.archive();
        if (archive != null) {
            archive.run()
                    .passedOver()
                    .forEach((reason, count) -> page.put("<p class=\"aside\">Passed over {}: {}</p>", count, reason));
        }
        if (archive != null && !archive.rebuilds().isEmpty()) {
            page.put("<h2 id=\"_plan\">Rebuilds, dependencies first</h2><pre tabindex=\"0\">");
            PlanText.rebuilds(archive, new Lines(false)).toString().lines().forEach(line -> page.put("{}", line));
            page.put("</pre>");
        }
        List<SharedCause> causes = SharedCause.among(report.subjects());
        page.put(causes.isEmpty() ? "" : "<section data-group><h2>Shared causes</h2>");
        for (SharedCause shared : causes) {
            String severity = Words.label(shared.first().severity());
            page.put(
                    "<div class=\"finding\" data-group data-level=\"{}\"><b class=\"{}\">{}</b> {} {}<dl><dt>{}</dt><dd>",
                    MatrixSection.level(shared.first().severity()),
                    severity,
                    severity,
                    shared.first().rule(),
                    shared.cause(),
                    Words.count(shared.members().size(), "finding"));
            Set<String> named = new HashSet<>();
            shared.members().stream()
                    .map(SharedCause.Member::subject)
                    .filter(subject -> named.add(anchors.of(subject)))
                    .forEach(subject -> page.put(
                            "<a data-subject=\"{}\" href=\"{}\">{}</a>",
                            anchors.of(subject),
                            address.apply(subject),
                            anchors.label(subject)));
            page.put("</dd></dl></div>");
        }
        page.put(causes.isEmpty() ? "" : "</section>");
    }
}
