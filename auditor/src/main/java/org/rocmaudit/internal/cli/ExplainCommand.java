package org.rocmaudit.internal.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.Lines;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command {@code explain}, which shows the pages of the rules. */
@Command(
        name = "explain",
        header = "Explain a finding, or list the rules.",
        description = "Each finding names a rule. That rule's page says what breaks, and how to mend it.",
        footer = {"  rocm-audit explain declared-target-missing", "  rocm-audit explain"})
final class ExplainCommand extends Subcommand {
    @Parameters(paramLabel = "RULE", description = "A rule id.")
    List<String> ids = new ArrayList<>();

    @Mixin
    FormatOption<Pages> format =
            FormatOption.textOrJson((pages, view) -> ids.isEmpty() ? index(pages) : fullText(pages));

    private record Page(String id, Severity severity, String summary, String page) {}

    private record Pages(int schema, List<Page> rules) {}

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        List<Rule> rules =
                ids.isEmpty() ? Rules.all() : ids.stream().map(Rules::named).toList();
        List<Page> pages = rules.stream()
                .map(rule -> new Page(rule.id(), rule.severity(), rule.summary(), rule.page()))
                .toList();
        format.print(new Pages(Report.SCHEMA, pages), terminal);
    }

    private static String index(Pages pages) {
        List<List<String>> rows = pages.rules().stream()
                .map(page -> List.of(
                        page.id(), Words.label(page.severity()), page.summary().replace("`", "")))
                .toList();
        return new Lines(false).table("", rows).toString();
    }

    /** The pages are Markdown. A terminal gets them without the heading's "# " and without the marks for bold. */
    private static String fullText(Pages pages) {
        return pages.rules().stream()
                .map(page -> page.page().substring("# ".length()).replace("**", ""))
                .collect(joining("\n"));
    }
}
