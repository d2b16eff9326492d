package org.rocmaudit.internal.report.render;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.report.History;
import org.rocmaudit.internal.report.SharedCause;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Resources;
import org.rocmaudit.internal.text.Words;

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
        page.put("<h1>rocm-audit</h1><p>{}</p>", summary);
        if (archive != null && archive.pretended() != null) {
            Lines changes = new Lines(false);
            ArchiveText.pretended(archive, changes);
            page.put("<pre>");
            changes.toString().lines().forEach(line -> page.put("{}", line));
            page.put("</pre>");
        }
        new MatrixSection(page, report, anchors, address).write();
        acrossPackages(page, report, anchors, address);
        page.put("<h2>Files and findings</h2>");
        for (int i = 0; i < report.findings().size(); i++) {
            SubjectSection.finding(page, report.findings().get(i), "overrides-" + i);
            page.put("</dl></div>");
        }
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = subject.debian();
            page.put(
                    "<details class=\"subject\" id=\"{}\" data-subject=\"{}\"{}>",
                    anchors.of(subject),
                    anchors.of(subject),
                    subject.worst().filter(Severity.ERROR::equals).isPresent() ? " open" : "");
            page.put(
                    "<summary><b>{} {}</b>{} <span class=\"aside\">{}</span></summary>",
                    anchors.label(subject),
                    Objects.requireNonNullElse(subject.version(), ""),
                    CheckText.counts(List.of(subject)),
                    debian == null
                            ? Words.label(subject.kind())
                            : "source " + debian.source() + ", " + debian.maintainer());
            new SubjectSection(page, report, anchors, History.EMPTY).write(subject);
            page.put("</details>");
        }
        SubjectSection.rules(
                page,
                Stream.concat(
                        report.findings().stream(), report.subjects().stream().flatMap(SubjectSection::shownOf)));
        return page.finish();
    }

    /** The rebuild plan, the shared causes, and what was not audited. */
    static void acrossPackages(Page page, Report report, Anchors anchors, Function<SubjectReport, String> address) {
        ArchiveReport archive = report.archive();
        if (archive != null) {
            archive.run()
                    .passedOver()
                    .forEach((reason, count) -> page.put("<p class=\"aside\">Passed over {}: {}</p>", count, reason));
        }
        if (archive != null && !archive.rebuilds().isEmpty()) {
            page.put("<h2>Rebuilds, dependencies first</h2><pre>");
            PlanText.rebuilds(archive, new Lines(false)).toString().lines().forEach(line -> page.put("{}", line));
            page.put("</pre>");
        }
        List<SharedCause> causes = SharedCause.among(report.subjects());
        page.put(causes.isEmpty() ? "" : "<h2>Shared causes</h2>");
        for (SharedCause shared : causes) {
            String severity = Words.label(shared.first().severity());
            page.put(
                    "<div class=\"finding\"><b class=\"{}\">{}</b> {} {}<dl><dt>{}</dt><dd>",
                    severity,
                    severity,
                    shared.first().rule(),
                    shared.cause(),
                    Words.count(shared.members().size(), "finding"));
            Set<String> named = new HashSet<>();
            shared.members().stream()
                    .map(SharedCause.Member::subject)
                    .filter(subject -> named.add(anchors.of(subject)))
                    .forEach(subject ->
                            page.put("<a href=\"{}\">{}</a>", address.apply(subject), anchors.label(subject)));
            page.put("</dd></dl></div>");
        }
    }
}
