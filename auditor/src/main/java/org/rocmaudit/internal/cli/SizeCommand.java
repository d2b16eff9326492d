package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.audit.Outcome;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.slim.Slimming;
import org.rocmaudit.internal.slim.size.SizeBuilder;
import org.rocmaudit.internal.slim.size.SizeFormats;
import org.rocmaudit.internal.slim.size.SizeReport;
import org.rocmaudit.internal.support.http.Http;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code size}, which shows what takes up the space of an input. */
@Command(
        name = "size",
        header = "Show what takes up the space, and what could be left out.",
        description =
                "Adds up an input by GPU target, package, directory, layer and file. With --target or --entry, it says what 'extract' would save. Exits with 2 if the input is larger than --max-size.",
        footer = {
            "  # What would one GPU need of this package?",
            "  rocm-audit size --target gfx1100 librocblas4_6.4.4-4_amd64.deb",
            "  # What does one program need of this image? Draw it too:",
            "  rocm-audit size --entry /usr/bin/rocminfo --output html=size.html oci:image"
        })
final class SizeCommand extends Subcommand {

    @Parameters(paramLabel = "INPUT", description = InputOptions.INPUT_HELP)
    String name = "";

    @Mixin
    EntryOption entries = new EntryOption();

    @Mixin
    TargetOption target = new TargetOption();

    @Option(
            names = "--keep",
            paramLabel = "GLOB",
            description = "Count these files as needed, as 'extract --keep' would.")
    List<String> kept = new ArrayList<>();

    @Mixin
    BudgetOption budget = new BudgetOption();

    @Mixin
    DestinationOptions<SizeReport> destinations = new DestinationOptions<>(SizeFormats.ALL);

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        destinations.validate(terminal);
        Policy policy =
                new Policy(input.reading.targets.table(terminal), List.of(), null, input.host(), budget.bytes());
        SizeBuilder.Options question = new SizeBuilder.Options(
                target.gpus(policy.table()),
                kept.stream().map(Glob::new).toList(),
                wordsForExtract(),
                destinations.chosenFormats().contains(SizeFormats.HTML));
        Outcome<SizeReport> result = input.reading.run(
                terminal,
                policy,
                pipeline -> new Slimming(pipeline).size(input.of(List.of(name), entries.paths, terminal), question));
        exit.reportUnread(result.unread(), terminal);
        SizeReport report = result.report();
        if (report == null) {
            exit.note(Exit.Event.INPUT_UNREAD);
            return;
        }
        for (OutputFile<SizeReport> file : destinations.files()) {
            file.write(report, View.plain(false), terminal, exit);
        }
        destinations.standardOutput.print(report, terminal);
        exit.noteIf(!report.findings().isEmpty(), Exit.Event.FAILED);
    }

    /** The input and the options that choose its files, for the {@code extract} command that the report suggests. */
    private List<String> wordsForExtract() {
        List<String> words = new ArrayList<>(List.of(Http.withoutCredentials(name)));

        addOption(words, "--entry", entries.paths);
        addOption(words, "--keep", kept);
        addOption(words, "--opens", input.opens);
        addOption(words, "--without", input.without);
        addOption(words, "--exclude", input.excluded);
        addOption(words, "--with", input.context);
        addOption(words, "--library-path", input.libraryPath);
        addOption(words, "--system-lib", input.systemLibraries);
        addOption(words, "--at", input.at == null ? List.of() : List.of(input.at));
        addOption(words, "--platform", Words.split(input.platform));
        return words;
    }

    private static void addOption(List<String> words, String option, List<String> values) {
        for (String value : values) {
            words.addAll(List.of(option, Http.withoutCredentials(value)));
        }
    }
}
