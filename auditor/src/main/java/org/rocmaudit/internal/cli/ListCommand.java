package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.report.SubjectDescription;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.render.ListText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The inventory. */
@Command(
        name = "list",
        header = "What GPU code is in it, file by file?",
        description = "Shows each file's targets, kernels, sizes and code object versions.",
        footer = {"  rocm-audit list librocblas4_6.4.4-4_amd64.deb", "  rocm-audit list --bundles libdemo.so.1"})
final class ListCommand extends Subcommand {
    @Parameters(paramLabel = "INPUT", arity = "1..*", description = InputOptions.INPUT_HELP)
    List<String> inputs = new ArrayList<>();

    @Option(names = "--bundles", description = "Show each bundle on its own; JSON always does.")
    boolean eachBundle;

    @Mixin
    PlainFormat format = new PlainFormat();

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    int run(Terminal terminal) throws IOException {
        Report report = input.reading.run(
                terminal,
                input.policy(terminal),
                pipeline -> pipeline.check(
                        input.of(inputs, List.of(), terminal),
                        Triage.ofUnreadInputOnly(),
                        SubjectDescription.Detail.BUNDLES));
        boolean unread = reportUnread(report.unread(), terminal);
        format.print(terminal, report, () -> ListText.render(report, eachBundle));
        return Exit.of(unread, false);
    }
}
