package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.archive.ShardMerge;
import org.rocmaudit.internal.archive.format.ArchiveFormat;
import org.rocmaudit.internal.audit.report.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command {@code merge}, which joins the reports of an archive run's shards. */
@Command(
        name = "merge",
        header = "Join the JSON reports of an archive run's shards.",
        description = "Gives the report of the whole run in any format. Given one whole report, it converts that.",
        footer = {"  rocm-audit merge shard-*.json --output html=sid.html", "  rocm-audit merge sid.json --format nmu"})
final class MergeCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "REPORT.json", description = "The report of each shard.")
    List<String> files = new ArrayList<>();

    @Mixin
    OutputOptions output = new OutputOptions(ArchiveFormat.all());

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        output.destinations.validate(terminal);
        Report report = ShardMerge.of(files.stream()
                .map(file -> Report.parse(file, terminal.readText(file)))
                .toList());
        ArchiveFormat.requireFit(output.destinations.chosenFormats(), ArchiveFormat.RunKind.ofMerged(report));
        output.deliver(report, null, terminal, exit);
    }
}
