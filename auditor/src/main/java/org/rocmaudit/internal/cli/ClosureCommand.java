package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.audit.Outcome;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.slim.Slimming;
import org.rocmaudit.internal.slim.closure.ClosureFormats;
import org.rocmaudit.internal.slim.closure.ClosureReport;
import org.rocmaudit.internal.slim.closure.ClosureText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code closure}, which shows the libraries that a binary loads. */
@Command(
        name = "closure",
        header = "Show which libraries a binary loads, from where, and how large they are.",
        description =
                "Follows ld.so's search, as ldd does, but inside any input and without running anything. Exits with 2 if a binary would not load.",
        footer = {
            "  # Why is this library found, or not found?",
            "  rocm-audit closure rootfs:/ /usr/bin/rocminfo",
            "  # Copy a library with all that it needs:",
            "  rocm-audit closure --list /opt/rocm lib/libamdhip64.so | tar -C /opt/rocm -cf hip.tar -T -",
            "  # Draw the libraries of a package:",
            "  rocm-audit closure --format dot app.deb | dot -Tsvg > closure.svg"
        })
final class ClosureCommand extends Subcommand {

    @Parameters(index = "0", paramLabel = "INPUT", description = InputOptions.INPUT_HELP)
    String name = "";

    @Parameters(
            index = "1..*",
            paramLabel = "PATH",
            description = "Binaries inside the input (default: those that nothing else in it loads).")
    List<String> paths = new ArrayList<>();

    @Mixin
    FormatOption<ClosureReport> format = new FormatOption<>(ClosureFormats.ALL);

    @Option(names = "--list", description = "Print only the files and links to copy, for tar -T or rsync --files-from.")
    boolean list;

    @Option(names = "--null", description = "Like --list, with a zero byte after each name, for tar --null -T.")
    boolean nullSeparated;

    @Mixin
    TargetOption target = new TargetOption();

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        Policy policy = input.policy(terminal);
        Outcome<ClosureReport> result = input.reading.run(
                terminal,
                policy,
                pipeline -> new Slimming(pipeline)
                        .closure(input.of(List.of(name), paths, terminal), target.gpus(policy.table())));
        exit.reportUnread(result.unread(), terminal);
        ClosureReport report = result.report();
        if (report == null) {
            exit.note(Exit.Event.INPUT_UNREAD);
            return;
        }
        exit.noteIf(report.fails(), Exit.Event.FAILED);
        if ((list || nullSeparated) && report.hasMissingLibrary()) {
            terminal.say("the list is incomplete: some libraries are not found; run without --list to see them");
        }
        if (nullSeparated) {
            terminal.print(ClosureText.nullSeparated(report));
            return;
        }
        if (list && report.files().stream().anyMatch(ClosureCommand::tarWouldMisread)) {
            terminal.say("tar would misread some of these names; use --null");
        }
        if (list && format.isDefault()) {
            terminal.print(ClosureText.fileList(report));
        } else {
            format.print(report, terminal);
        }
    }

    /** In a list of names, tar takes a backslash for an escape, and we show control characters as escapes. */
    private static boolean tarWouldMisread(String file) {
        return file.contains("\\") || !Printable.of(file).equals(file);
    }
}
