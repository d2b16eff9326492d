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
        header = "Convert a saved report of 'archive', or join the reports of its shards.",
        description =
                "Writes the report of a whole run of 'archive' in any format, without reading the packages again.",
        footer = {
            "  # Make a page from a saved report:",
            "  rocm-audit merge sid.json --output html=sid.html",
            "  # Join the parts of a run with --shard:",
            "  rocm-audit merge shard-*.json --output json=sid.json"
        })
final class MergeCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "REPORT.json",
            description = "A JSON report of 'archive', or that of each shard.")
    List<String> files = new ArrayList<>();

    @Mixin
    ArchiveOutputOptions output = new ArchiveOutputOptions();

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
