package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.View;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a report of findings: where it goes, what it shows, and which findings fail the run. */
class OutputOptions {
    @Mixin
    final DestinationOptions<Report> destinations;

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description = "The least severity that fails the run: error (the default), warning, info or none.")
    Threshold threshold = Threshold.ERROR;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only the first line of each finding that fails the run.")
    boolean quiet;

    @Option(names = "--show-overrides", description = "Show overridden findings, with their reasons.")
    boolean showOverrides;

    @Option(
            names = {"-v", "--verbose"},
            description = "Show the findings and files that a text report only counts.")
    boolean verbose;

    OutputOptions(List<Format<Report>> formats) {
        destinations = new DestinationOptions<>(formats);
    }

    boolean showsMatrix() {
        return false;
    }

    /**
     * Writes the files, and then standard output, so that a closed pipe cannot cost the files.
     *
     * @param baseline null without --baseline
     */
    void deliver(Report report, @Nullable BaselineRenewal baseline, Terminal terminal, Exit exit) throws IOException {
        View inFiles = new View(
                threshold.severity(),
                /* quiet= */ false,
                showOverrides,
                verbose,
                showsMatrix(),
                /* colour= */ false,
                /* lostOutput= */ false);
        for (OutputFile<Report> file : destinations.files()) {
            Optional<String> reason = whyToKeep(file, report, baseline, terminal);
            if (reason.isPresent()) {
                terminal.say(file.name() + " was not overwritten, since " + reason.get());
            } else {
                file.write(report, inFiles, terminal, exit);
            }
        }
        boolean isReadOnTerminal =
                destinations.standardOutput.isDefault() && terminal.outIsTerminal() && terminal.errIsTerminal();
        if (!isReadOnTerminal) {
            // Whoever redirects the report must still learn why the run failed.
            report.unread().forEach(terminal::say);
        }
        View view = new View(
                threshold.severity(),
                quiet,
                showOverrides,
                verbose,
                showsMatrix(),
                terminal.wantsColour(),
                exit.has(Exit.Event.OUTPUT_NOT_WRITTEN));
        terminal.print(destinations.standardOutput.chosen().render(report, view));
        exit.note(view.statusOf(report.allFindings()));
    }

    /** Why the file's content is worth more than this report; empty if it may be written. */
    private static Optional<String> whyToKeep(
            OutputFile<Report> file, Report report, @Nullable BaselineRenewal baseline, Terminal terminal)
            throws IOException {
        if (!file.replacesContent(terminal)) {
            return Optional.empty();
        }
        if (baseline != null) {
            Path output = terminal.resolve(file.name());
            Path baselineFile = terminal.resolve(baseline.file());
            if (Files.isSameFile(output, baselineFile)) {
                boolean complete = report.subjects().stream().allMatch(SubjectReport::complete);
                return complete ? baseline.loss(report, terminal) : Optional.of("some input could not be read");
            }
            // A site holds a report, which can serve as the baseline.
            if (!report.auditedNothing() && Files.isSameFile(output, requireNonNull(baselineFile.getParent()))) {
                return baseline.loss(report, terminal);
            }
        }
        return report.auditedNothing() ? Optional.of("nothing could be audited") : Optional.empty();
    }
}
