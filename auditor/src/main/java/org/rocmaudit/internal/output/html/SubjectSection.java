package org.rocmaudit.internal.output.html;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.site.History;
import org.rocmaudit.internal.archive.site.Site;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.verdict.KernelSource;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.FindingText;
import org.rocmaudit.internal.output.text.ListText;
import org.rocmaudit.internal.output.text.RunsOnText;

/** What a page says of one subject: its findings, where it runs, and its files. */
public record SubjectSection(Page page, Report report, Anchors anchors, History history, Predicate<String> supported) {
    private static final int MOST_FILES = 12;

    public void write(SubjectReport subject) {
        page.put("<p>{}</p>", !subject.wasRead() ? "Not read." : "Read " + CheckText.whatWasRead(subject) + ".");

        RunsOnText.of(subject, supported).ifPresent(text -> page.put("<p>Runs on {}.</p>", text));
        List<String> users = report.leadsTo(subject);
        if (!users.isEmpty()) {
            page.put("<p>{} {}.</p>", role(subject), String.join(", ", users));
        }
        Stream.of(subject.findings(), subject.triaged().overridden())
                .flatMap(List::stream)
                .forEach(finding -> {
                    finding(
                            page,
                            anchors.label(subject) + (finding.path() == null ? ":" : ""),
                            finding,
                            anchors.of(subject, finding));
                    SortedMap<String, List<History.Seen>> days = history.firstSeen(subject, finding);
                    days.forEach((day, parts) -> page.put(
                            "<dt>first seen</dt><dd>{}{}</dd>", day, days.size() == 1 ? "" : Site.parts(parts)));
                    page.put("</dl></div>");
                });
        limits(subject);
        if (!subject.usage().isEmpty()) {
            page.put("<details><summary>Code for each target</summary><table>");
            subject.usage()
                    .forEach(
                            usage -> page.put("<tr><td>{}</td><td>{}</td></tr>", usage.target(), usage.describeSize()));
            page.put("</table></details>");
        }
        files(subject);
    }

    /** What it is to the packages that lead to it. */
    private static String role(SubjectReport subject) {
        KernelSource kernels = subject.code().kernels();
        if (kernels == KernelSource.OWN) {
            return "It holds the GPU code of";
        }
        return kernels == KernelSource.INHERITED || kernels == KernelSource.RUN_TIME
                ? "These reach the GPU through it:"
                : "These would rely on it for a GPU:";
    }

    /** Leaves its list of details open. A link leads here, so it names its package. */
    static void finding(Page page, String subject, FindingReport finding, String id) {
        String label = finding.overrideReason() == null ? Words.label(finding.severity()) : "overridden";
        page.put(
                "<div class=\"finding\" id=\"{}\"><b class=\"{}\">{}</b> <a href=\"#rule-{}\">{}</a> {} {} <a href=\"#{}\">link</a><dl>",
                id,
                label,
                label,
                finding.rule(),
                finding.rule(),
                subject,
                finding.context(),
                id);
        FindingText.details(finding)
                .forEach(detail -> page.put("<dt>{}</dt><dd>{}</dd>", detail.label(), detail.text()));
        if (finding.overrideReason() != null) {
            page.put("<dt>reason</dt><dd>{}</dd>", finding.overrideReason());
        }
        finding.bugAddresses()
                .forEach(address -> page.put("<dt>bug</dt><dd><a href=\"{}\">{}</a></dd>", address, address));
    }

    private void limits(SubjectReport subject) {
        List<GpuAnswer> failing =
                Objects.requireNonNullElse(subject.verdicts().answers(), List.<GpuAnswer>of()).stream()
                        .filter(answer -> answer.answer().fails()
                                && answer.gpus().stream().anyMatch(supported))
                        .toList();
        if (!failing.isEmpty()) {
            page.put("<details><summary>What stops it on other GPUs</summary><table>");
            failing.forEach(answer -> page.put(
                    "<tr><td>{}</td><td>{}: {}{}</td></tr>",
                    Words.spaced(answer.gpus().stream().filter(supported).toList()),
                    PosixPath.name(answer.path()),
                    answer.reason(),
                    answer.override() == null ? "" : "; unofficially, it runs with " + answer.override()));
            page.put("</table></details>");
        }
    }

    /** A Tensile directory has thousands of files, so those of one directory with the same targets are one row. */
    private void files(SubjectReport subject) {
        Map<List<String>, List<FileReport>> groups = subject.files().stream()
                .collect(Collectors.groupingBy(
                        file -> List.of(
                                PosixPath.parent(file.path()),
                                Words.spaced(file.targets().isEmpty() ? file.embedded() : file.targets())),
                        LinkedHashMap::new,
                        Collectors.toList()));
        if (groups.isEmpty()) {
            return;
        }
        page.put(
                "<details><summary>{} with GPU code</summary><table><tr><th>Files</th><th>Targets</th><th>Code</th></tr>",
                Words.count(subject.files().size(), "file"));
        groups.forEach((key, files) -> {
            if (files.size() == 1) {
                page.put("<tr><td><code>{}</code> {}</td>", files.get(0).path(), ListText.holds(files.get(0)));
            } else {
                page.put(
                        "<tr><td><details><summary>{} in <code>{}</code></summary>",
                        Words.count(files.size(), "file"),
                        key.get(0));
                files.stream()
                        .limit(MOST_FILES)
                        .forEach(file -> page.put(
                                "<div><code>{}</code> {}</div>", PosixPath.name(file.path()), size(List.of(file))));
                page.put(
                        "<div>{}</div></details></td>",
                        files.size() > MOST_FILES
                                ? "and " + (files.size() - MOST_FILES) + " more, which the JSON report lists"
                                : "");
            }
            page.put("<td>{}</td><td>{}</td></tr>", key.get(1), size(files));
        });
        page.put("</table></details>");
    }

    private static String size(List<FileReport> files) {
        return files.stream()
                .flatMap(file -> file.code().stream())
                .reduce(TargetUsage::plus)
                .map(TargetUsage::describeSize)
                .orElse("");
    }

    /** The pages of the rules that these findings name. */
    public static void rules(Page page, Stream<FindingReport> findings) {
        Set<String> used = findings.map(FindingReport::rule).collect(Collectors.toSet());
        page.put(used.isEmpty() ? "" : "<h2>Rules</h2>");
        for (Rule rule : Rules.all()) {
            if (used.contains(rule.id())) {
                page.put("<details id=\"rule-{}\"><summary><b>{}</b></summary>", rule.id(), rule.id());
                for (String paragraph :
                        rule.page().substring(rule.page().indexOf('\n')).strip().split("\n\n", -1)) {
                    String text = Printable.markup(paragraph.replace('\n', ' '));
                    page.put("<p>"
                            + text.replaceAll("`([^`]*)`", "<code>$1</code>")
                                    .replaceAll("\\*\\*([^*]*)\\*\\*", "<b>$1</b>")
                            + "</p>");
                }
                page.put("</details>");
            }
        }
    }

    public static Stream<FindingReport> shownOf(SubjectReport subject) {
        return Stream.concat(subject.findings().stream(), subject.triaged().overridden().stream());
    }
}
