package org.rocmaudit.internal.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.Lines;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The rule pages. */
@Command(
        name = "explain",
        header = "Show a rule's page, or list the rules.",
        description = "A page says what was seen, what breaks for the user, and the remedy.",
        footer = {"  rocm-audit explain", "  rocm-audit explain declared-target-missing"})
final class ExplainCommand extends Subcommand {
    @Parameters(paramLabel = "RULE", description = "A rule id.")
    List<String> ids = new ArrayList<>();

    @Mixin
    PlainFormat format = new PlainFormat();

    private record Page(String id, Severity severity, String summary, String page) {}

    private record Pages(int schema, List<Page> rules) {}

    @Override
    int run(Terminal terminal) throws IOException {
        List<Page> pages = (ids.isEmpty() ? Rules.all().stream() : ids.stream().map(Rules::named))
                .map(rule -> new Page(rule.id(), rule.severity(), rule.summary(), rule.page()))
                .toList();
        format.print(
                terminal,
                new Pages(Report.SCHEMA, pages),
                () -> ids.isEmpty()
                        ? new Lines(false)
                                .table(
                                        "",
                                        pages.stream()
                                                .map(page -> List.of(
                                                        page.id(),
                                                        Words.label(page.severity()),
                                                        page.summary().replace("`", "")))
                                                .toList())
                                .toString()
                        : pages.stream()
                                .map(page -> page.page().substring(2).replace("**", ""))
                                .collect(joining("\n")));
        return Exit.PASSED;
    }
}
