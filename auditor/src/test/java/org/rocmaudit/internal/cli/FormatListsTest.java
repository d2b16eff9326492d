package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.archive.format.ArchiveFormat;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.format.ReportFormats;
import org.rocmaudit.internal.slim.closure.ClosureFormats;
import org.rocmaudit.internal.slim.size.SizeFormats;
import org.rocmaudit.internal.testing.CliTest;

/** Help, messages and the manual follow each command's list of formats. */
class FormatListsTest extends CliTest {
    @Test
    void eachFormatIsInTheHelpAndInTheManual() throws IOException {
        String manual = Files.readString(TOP.resolve("docs/reference.md"));
        Map<String, List<? extends Format<?>>> lists = Map.of(
                "check",
                ReportFormats.ALL,
                "archive",
                ArchiveFormat.all(),
                "merge",
                ArchiveFormat.all(),
                "size",
                SizeFormats.ALL,
                "closure",
                ClosureFormats.ALL);
        lists.forEach((command, formats) -> {
            for (String name : Formats.names(formats)) {
                cli.run(command, "--help").exits(0).says(" " + name);
                assertTrue(manual.contains("\n| `" + name + "` | "), name);
            }
        });
    }

    @Test
    void completionOffersTheFormatsOfItsCommand() {
        assertIterableEquals(
                Formats.names(SizeFormats.ALL),
                Application.subcommand("size")
                        .getCommandSpec()
                        .findOption("--format")
                        .completionCandidates());
    }

    @Test
    void aFormatOfAnotherCommandIsRefusedBeforeAnythingIsRead() {
        cli.run("check", "absent", "--format", "NMU")
                .exits(1)
                .says("belong to the command 'archive'")
                .omits("absent");
        cli.run("check", "absent", "--output", "site=s")
                .exits(1)
                .says("belong to the command 'archive'")
                .omits("absent");
        cli.run("size", "absent", "--format", "csv")
                .exits(1)
                .says("[TEXT, JSON, HTML]")
                .omits("absent");
        cli.write("rocm-audit.conf", "format = nmu");
        cli.run("check", "absent").exits(1).says("rocm-audit.conf:1: the formats nmu");
    }
}
