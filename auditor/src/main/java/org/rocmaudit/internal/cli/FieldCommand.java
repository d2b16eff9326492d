package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.KernelSource;
import org.rocmaudit.internal.judge.Policy;
import org.rocmaudit.internal.place.assemble.Assembled;
import org.rocmaudit.internal.report.Report;
import org.rocmaudit.internal.text.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The value of the field, from the binaries. */
@Command(
        name = "field",
        header = "What should the field say?",
        description =
                "Prints the built targets on one line. The line is empty for a wrapper, whose maintainer gives the value.",
        footer = {"  rocm-audit field librocrand1_6.4.3-1_amd64.deb", "  rocm-audit field debian/librocrand1"})
final class FieldCommand extends Subcommand {
    @Parameters(paramLabel = "INPUT", description = InputOptions.INPUT_HELP)
    String name = "";

    @Option(names = "--field", paramLabel = "NAME", description = "Another field, which covers all vendors' targets.")
    @Nullable
    String field;

    @Mixin
    PlainFormat format = new PlainFormat();

    @Mixin
    InputOptions input = new InputOptions();

    private record Value(int schema, String field, List<String> built, KernelSource kernels) {}

    @Override
    int run(Terminal terminal) throws IOException {
        Policy policy = input.policy(terminal, List.of(), field);
        List<Assembled> subjects = input.read(List.of(name), terminal);
        // Half a list would end up in somebody's control file.
        if (reportUnread(subjects, policy, terminal)) {
            return Exit.COULD_NOT_AUDIT;
        }
        List<Audit> audits = subjects.stream()
                .map(each -> new Audit(each.subject(), policy))
                .flatMap(audit -> Stream.concat(Stream.of(audit), audit.installed().stream()))
                .toList();
        List<String> built = audits.stream()
                .flatMap(audit -> audit.builtProcessors().stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        KernelSource source = audits.stream()
                .map(Audit::kernelSource)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        if (source != KernelSource.OWN && format.choice == PlainFormat.Choice.TEXT) {
            terminal.say(name
                    + (source == KernelSource.NONE
                            ? " has no GPU code"
                            : " has no precompiled kernels of its own: " + Words.label(source)));
        }
        String value = Words.spaced(built);
        format.print(terminal, new Value(Report.SCHEMA, value, built, source), () -> value + "\n");
        return Exit.PASSED;
    }
}
