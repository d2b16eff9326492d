package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.View;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a report of findings goes, and what fails the run. */
final class OutputOptions {
    @Mixin
    final DestinationOptions<Report> destinations;

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description = "error (the default), warning or info, each with all above it; or none.")
    Threshold threshold = Threshold.ERROR;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only the first line of each finding that fails the run.")
    boolean quiet;

    @Option(names = "--show-overrides", description = "Show overridden findings, with their reasons.")
    boolean showOverrides;

    @Option(
            names = {"-v", "--verbose"},
            description = "Show the findings that a text report only counts.")
    boolean verbose;

    OutputOptions(List<Format<Report>> formats) {
        destinations = new DestinationOptions<>(formats);
    }

    /** Files come first, so that a closed pipe cannot cost them; one that fails does not cost the others. */
    int deliver(Report report, @Nullable String baseline, Terminal terminal) throws IOException {

        boolean lost = false;
        for (OutputFile<Report> file : destinations.files()) {
            // A baseline that is renewed from a part of the inputs would lose the findings of the rest.
            boolean isBaseline = baseline != null
                    && file.replacesContent(terminal)
                    && Files.isSameFile(terminal.resolve(file.name()), terminal.resolve(baseline));
            if (isBaseline
                    ? !report.subjects().stream().allMatch(SubjectReport::complete)
                    : report.auditedNothing() && file.replacesContent(terminal)) {
                terminal.say(file.name() + " is left as it was, since " + (isBaseline ? "not all" : "nothing")
                        + " could be audited");
                continue;
            }
            lost |= !file.write(report, view(false, false), terminal);
        }
        View view = view(quiet, terminal.wantsColour());
        if (!destinations.standardOutput.isDefault() || !terminal.outIsTerminal() || !terminal.errIsTerminal()) {
            // Whoever redirects the report must still learn why the run failed.
            Subcommand.reportUnread(report.unread(), terminal);
        }
        terminal.print(destinations.standardOutput.chosen().render(report, view));
        boolean fails = report.allFindings().anyMatch(finding -> !finding.meansUnproved() && view.fails(finding));
        // Kernels that were not supplied cannot undo a known failure.
        return Exit.of(
                lost
                        || report.allFindings()
                                .anyMatch(finding -> finding.meansUnproved()
                                        && !(fails && finding.rule().equals(RuleIds.EXPECTED_TARGET_UNPROVED))),
                fails);
    }

    private View view(boolean brief, boolean colour) {
        return new View(threshold.severity(), brief, showOverrides, verbose, colour);
    }
}
