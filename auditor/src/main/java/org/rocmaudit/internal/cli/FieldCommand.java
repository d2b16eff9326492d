package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.Outcome;
import org.rocmaudit.internal.audit.report.FieldReport;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.result.KernelSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code field}, which prints the targets that a package was built for, as a value for the field. */
@Command(
        name = "field",
        header = "Print the value for a Debian package's X-ROCm-GPU-Architecture field.",
        description =
                "Prints the targets that were built, on one line. A package without kernels of its own gets the targets that all its libraries have; give those libraries with --with, or the line is empty.",
        footer = {
            "  # A finished package:",
            "  rocm-audit field librocrand1_6.4.3-1_amd64.deb",
            "  # During a build, for a package that uses the kernels of its libraries:",
            "  rocm-audit field debian/libhiprand1 --with installed:/"
        })
final class FieldCommand extends Subcommand {
    @Parameters(paramLabel = "INPUT", description = InputOptions.INPUT_HELP)
    String name = "";

    @Option(
            names = "--field",
            paramLabel = "NAME",
            description = "Print the value for another field, which lists all vendors' targets.")
    @Nullable
    String field;

    @Mixin
    FormatOption<FieldReport> format = FormatOption.textOrJson((report, view) -> report.field() + "\n");

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        Policy policy =
                new Policy(input.reading.targets.table(terminal), List.of(), field, input.host(), Long.MAX_VALUE);
        Outcome<FieldReport> result = input.reading.run(
                terminal, policy, pipeline -> pipeline.field(input.of(List.of(name), List.of(), terminal)));
        exit.reportUnread(result.unread(), terminal);
        FieldReport value = result.report();
        if (value == null) {
            exit.note(Exit.Event.INPUT_UNREAD);
            return;
        }
        KernelSource source = value.kernels();
        if (source != KernelSource.OWN && format.isDefault()) {
            terminal.say(name
                    + switch (source) {
                        case INHERITED -> " has no kernels of its own; it uses those of its libraries";
                        case RUN_TIME -> " has no precompiled kernels; it compiles them at run time";
                        case SPLIT_OFF -> " has its kernels in separate files; give their packages to --with";
                        case INCIDENTAL -> " has GPU code, but that holds no kernels or is only stored as data";
                        case NONE, OWN -> " has no GPU code";
                    });
        }
        format.print(value, terminal);
    }
}
