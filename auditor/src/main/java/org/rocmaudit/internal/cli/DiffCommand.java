package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.diff.Comparison;
import org.rocmaudit.internal.diff.DiffReport;
import org.rocmaudit.internal.diff.DiffText;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.RunStatus;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code diff}, which compares two uploads. */
@Command(
        name = "diff",
        header = "Show what a new version gained or lost.",
        description =
                "Compares the GPU targets, kernels, libraries, HIP releases and findings of two inputs, file by file. Exits with 2 if a target is lost, or if something no longer runs on a GPU.",
        footer = {
            "  # A maintainer, before an upload:",
            "  rocm-audit diff librocrand1_5.3.3-4_amd64.deb librocrand1_6.4.3-1_amd64.deb",
            "  # An image builder, against the saved report of the last release:",
            "  rocm-audit diff last.json oci:image:new"
        })
final class DiffCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "OLD", description = "Any input, or a saved JSON report.")
    String before = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "Any input, or a saved JSON report.")
    String after = "";

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description =
                    "Also fail on new findings of at least this severity: error, warning, info or none (the default).")
    Threshold threshold = Threshold.NONE;

    @Mixin
    EntryOption entries = new EntryOption();

    @Mixin
    FormatOption<DiffReport> format = FormatOption.textOrJson((diff, view) -> DiffText.render(diff, view.colour()));

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        Report old = load(before, terminal);
        Report current = load(after, terminal);
        exit.reportUnread(old.unread(), terminal);
        exit.reportUnread(current.unread(), terminal);
        if (Stream.concat(old.allFindings(), current.allFindings())
                .anyMatch(each -> each.rule().equals(RuleIds.UNREADABLE_FILE))) {
            // An unread file would seem to be lost or new.
            format.printResult(RunStatus.INCOMPLETE, () -> "", terminal);

            return;
        }
        requireSameEntries(old, current);
        if (old.lacksVerdicts() || current.lacksVerdicts()) {
            terminal.say(
                    "note: " + (old.lacksVerdicts() ? before : after)
                            + " was written by rocm-audit 0.1.0, which did not record the GPUs that an input runs on, so only targets, libraries and findings are compared; to compare all, write it again with 'check'");
        }
        DiffReport diff = Comparison.between(old, current, input.reading.targets.table(terminal));
        format.print(diff, terminal);
        View view = View.failingOn(threshold.severity());
        boolean gotWorse = diff.subjects().stream()
                .anyMatch(change -> change.loses()
                        || change.findings().findingsAdded().stream().anyMatch(view::fails));
        exit.noteIf(gotWorse, Exit.Event.FAILED);
        format.printResult(exit.status(), () -> DiffText.result(diff, exit.status(), terminal.wantsColour()), terminal);
    }

    /** A saved report cannot be limited to some entries afterwards, and a part would seem to have lost all the rest. */
    private void requireSameEntries(Report old, Report current) {
        Set<String> oldEntries = entriesOf(old);
        Set<String> newEntries = entriesOf(current);
        boolean matchesOption = entries.paths.isEmpty() || oldEntries.equals(Set.copyOf(entries.paths));
        if (!oldEntries.equals(newEntries) || !matchesOption) {
            throw new UsageException(before + " was audited with " + asOption(oldEntries) + " and " + after + " with "
                    + asOption(newEntries) + "; give 'check' and 'diff' the same");
        }
    }

    private static String asOption(Set<String> entries) {
        return entries.isEmpty() ? "no --entry" : "--entry " + Words.spaced(entries);
    }

    private static Set<String> entriesOf(Report report) {
        return report.subjects().stream()
                .flatMap(subject -> subject.extent().entries().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Report load(String name, Terminal terminal) throws IOException {
        if (isJson(terminal.resolve(name))) {
            if (!input.without.isEmpty()) {
                terminal.say("--without matches nothing in " + name + ", which is a saved report");
            }
            return Report.parse(name, terminal.readText(name));
        }
        return input.reading.run(
                terminal,
                input.policy(terminal),
                pipeline -> pipeline.check(
                        input.of(List.of(name), entries.paths, terminal),
                        Triage.ofEveryRule(),
                        SubjectDescription.Detail.FILES));
    }

    private static boolean isJson(Path file) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            return false;
        }
        try (InputStream in = HostFiles.newInputStream(file)) {
            return Names.decodeTextFile(in.readNBytes(64)).stripLeading().startsWith("{");
        }
    }
}
