package org.rocmaudit.internal.report.render;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Rule;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.report.Matrix;
import org.rocmaudit.internal.report.SharedCause;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Resources;
import org.rocmaudit.internal.text.Words;

/** A report as one page. */
public final class Html {
    private final Report report;
    private final String summary;
    private final Page out;

    private Html(Report report) {
        this.report = report;
        ArchiveReport archive = report.archive();
        summary = archive != null
                ? ArchiveText.summary(report, archive)
                : Words.count(report.subjects().size(), "subject") + CheckText.counts(report.subjects());
        out = new Page(summary, Resources.text("report.js"));
    }

    public static String render(Report report) {
        return new Html(report).page();
    }

    private void put(String markup, Object... values) {
        out.put(markup, values);
    }

    private String page() {
        ArchiveReport archive = report.archive();
        put("<h1>rocm-audit</h1><p>{}</p>", summary);
        if (archive != null) {
            archive.run()
                    .passedOver()
                    .forEach((reason, count) -> put("<p class=\"aside\">Passed over {}: {}</p>", count, reason));
        }
        Matrix matrix = Matrix.of(report);
        filters(matrix);
        matrix(matrix);
        if (archive != null && !archive.rebuilds().isEmpty()) {
            put("<h2>Rebuilds, dependencies first</h2><pre>");
            ArchiveText.nmuLines(archive).lines().forEach(line -> put("{}", line));
            put("</pre>");
        }
        sharedCauses();
        put("<h2>Files and findings</h2>");
        report.findings().forEach(this::finding);
        for (int i = 0; i < report.subjects().size(); i++) {
            subject(i, report.subjects().get(i));
        }
        rules();
        return out.finish();
    }

    private void sharedCauses() {
        List<SharedCause> causes = SharedCause.among(report.subjects());
        put(causes.isEmpty() ? "" : "<h2>Shared causes</h2>");
        for (SharedCause shared : causes) {
            String severity = Words.label(shared.first().severity());
            List<String> names = shared.members().stream()
                    .map(member -> member.subject().name())
                    .distinct()
                    .toList();
            put(
                    "<div class=\"finding\"><b class=\"{}\">{}</b> <a href=\"#rule-{}\">{}</a> {}<dl><dt>{}</dt><dd>{}</dd></dl></div>",
                    severity,
                    severity,
                    shared.first().rule(),
                    shared.first().rule(),
                    shared.cause(),
                    Words.count(shared.members().size(), "finding"),
                    String.join(", ", names));
        }
    }

    private void filters(Matrix matrix) {
        put(
                "<form id=\"filters\"><label>Find <input id=\"text\" type=\"search\" placeholder=\"package, source, maintainer, rule\"></label>");
        put(
                "<label>Findings <select id=\"severity\"><option value=\"0\">any or none<option value=\"2\">warnings and errors<option value=\"3\">errors</select></label>");
        put("<label>Lacks <select id=\"target\"><option value=\"\">any target or none");
        matrix.columns().forEach(name -> put("<option>{}", name));
        put("</select></label><output id=\"shown\"></output></form><p class=\"legend\">");
        for (Coverage cell : Coverage.values()) {
            put(
                    "<span><b class=\"cell {}\">{}</b> {}</span>",
                    Words.label(cell),
                    Matrix.sign(cell),
                    Matrix.meaning(cell));
        }
        put("<span>{}</span></p>", Matrix.STOPPED);
    }

    private void matrix(Matrix matrix) {
        put("<div class=\"scroll\"><table id=\"matrix\"><thead><tr><th>Package</th><th>Version</th>");
        matrix.columns().forEach(name -> put("<th class=\"target\"><span>{}</span></th>", name));
        put("<th>Findings</th></tr></thead><tbody>");
        Set<SubjectReport> rows = Collections.newSetFromMap(new IdentityHashMap<>());
        rows.addAll(matrix.rows());
        for (int i = 0; i < report.subjects().size(); i++) {
            SubjectReport row = report.subjects().get(i);
            if (!rows.contains(row)) {
                continue;
            }
            put(
                    "<tr data-subject=\"s{}\"><th><a href=\"#s{}\">{}</a></th><td class=\"aside\">{} {}</td>",
                    i,
                    i,
                    row.name(),
                    requireNonNullElse(row.version(), ""),
                    row.architecture());
            for (String name : matrix.columns()) {
                Coverage cell = row.code().coverage().get(name);
                if (cell == null) {
                    put("<td class=\"cell\"></td>");
                } else {
                    put(
                            "<td class=\"cell {}\" title=\"{}: {}\">{}</td>",
                            Words.label(Matrix.isStopped(row, name) ? Coverage.PARTIAL : cell),
                            name,
                            Matrix.meaning(cell) + (Matrix.isStopped(row, name) ? ", but does not run" : ""),
                            Matrix.sign(row, name));
                }
            }
            put(
                    "<td class=\"{}\">{}</td></tr>",
                    row.worst().map(Words::label).orElse(""),
                    String.join(
                            ", ",
                            row.findings().stream()
                                    .map(FindingReport::rule)
                                    .distinct()
                                    .toList()));
        }
        put("</tbody></table></div>");
    }

    private void subject(int index, SubjectReport subject) {
        SubjectReport.Debian debian = subject.debian();
        String origin =
                debian == null ? Words.label(subject.kind()) : "source " + debian.source() + ", " + debian.maintainer();
        List<String> runs = subject.code().coverage().entrySet().stream()
                .filter(cell -> cell.getValue().isWhole() && !subject.failsOn(cell.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        int level = subject.worst()
                .map(worst -> List.of(Severity.values()).indexOf(worst) + 1)
                .orElse(0);
        put(
                "<details class=\"subject\" id=\"s{}\" data-level=\"{}\" data-runs=\"{}\" data-text=\"{}\"{}>",
                index,
                level,
                Words.spaced(runs),
                subject.name() + " " + origin + " "
                        + Words.spaced(subject.findings().stream()
                                .map(FindingReport::rule)
                                .toList()),
                level == 3 ? " open" : "");
        put(
                "<summary><b>{}</b>{} <span class=\"aside\">{}</span></summary>",
                subject.title(),
                CheckText.counts(List.of(subject)),
                origin);
        put("<p>{}</p>", !subject.wasRead() ? "Not read." : "Read " + CheckText.whatWasRead(subject) + ".");
        RunsOnText.of(subject).ifPresent(text -> put("<p>Runs on {}.</p>", text));
        Stream.concat(subject.findings().stream(), subject.triaged().overridden().stream())
                .forEach(this::finding);
        if (!subject.files().isEmpty()) {
            put(
                    "<details><summary>{} with GPU code</summary><table><tr><th>Path</th><th>Holds</th><th>Targets</th></tr>",
                    Words.count(subject.files().size(), "file"));
            subject.files()
                    .forEach(file -> put(
                            "<tr><td><code>{}</code></td><td>{}</td><td>{}</td></tr>",
                            file.path(),
                            ListText.holds(file),
                            Words.spaced(file.targets().isEmpty() ? file.embedded() : file.targets())));
            put("</table></details>");
        }
        put("</details>");
    }

    private void finding(FindingReport finding) {
        String label = finding.overrideReason() == null ? Words.label(finding.severity()) : "overridden";
        put(
                "<div class=\"finding\"><b class=\"{}\">{}</b> <a href=\"#rule-{}\">{}</a> {}<dl>",
                label,
                label,
                finding.rule(),
                finding.rule(),
                finding.context());
        FindingText.details(finding).forEach(detail -> put("<dt>{}</dt><dd>{}</dd>", detail.label(), detail.text()));
        if (finding.overrideReason() != null) {
            put("<dt>reason</dt><dd>{}</dd>", finding.overrideReason());
        }
        put("</dl></div>");
    }

    private void rules() {
        Set<String> used = Stream.concat(
                        report.allFindings(),
                        report.subjects().stream().flatMap(each -> each.triaged().overridden().stream()))
                .map(FindingReport::rule)
                .collect(Collectors.toSet());
        put(used.isEmpty() ? "" : "<h2>Rules</h2>");
        for (Rule rule : Rules.all()) {
            if (used.contains(rule.id())) {
                put("<details id=\"rule-{}\"><summary><b>{}</b></summary>", rule.id(), rule.id());
                for (String paragraph :
                        rule.page().substring(rule.page().indexOf('\n')).strip().split("\n\n", -1)) {
                    String text = Printable.markup(paragraph.replace('\n', ' '));
                    put("<p>"
                            + text.replaceAll("`([^`]*)`", "<code>$1</code>")
                                    .replaceAll("\\*\\*([^*]*)\\*\\*", "<b>$1</b>")
                            + "</p>");
                }
                put("</details>");
            }
        }
    }
}
