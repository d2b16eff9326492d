package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.report.Diff;
import org.rocmaudit.internal.report.SubjectDescription;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.render.DiffText;
import org.rocmaudit.internal.text.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Compares two uploads. */
@Command(
        name = "diff",
        header = "What did this upload gain or lose?",
        description =
                "Compares targets, kernels, sizes, needed libraries and findings. Exits with 2 if a target is lost.",
        footer = {
            "  rocm-audit diff librocrand1_5.3.3-4_amd64.deb librocrand1_6.4.3-1_amd64.deb",
            "  rocm-audit diff last.json oci:image:new"
        })
final class DiffCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "OLD", description = "Any input, or a saved JSON report.")
    String before = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "Any input, or a saved JSON report.")
    String after = "";

    @Mixin
    PlainFormat format = new PlainFormat();

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    int run(Terminal terminal) throws IOException {
        Report old = load(before, terminal);
        Report current = load(after, terminal);
        boolean oldUnread = reportUnread(old.unread(), terminal);
        if (reportUnread(current.unread(), terminal) || oldUnread) {
            return Exit.COULD_NOT_AUDIT;
        }
        Diff diff = Diff.between(old, current);
        format.print(terminal, diff, () -> DiffText.render(diff, terminal.wantsColour()));
        return Exit.of(false, diff.losesTarget());
    }

    private Report load(String name, Terminal terminal) throws IOException {
        if (isJson(terminal.resolve(name))) {
            Report saved = Report.parse(name, terminal.readFile(name));
            if (saved.archive() != null && saved.archive().run().indexOnly()) {
                throw new UsageException(name + " is from --index-only, and does not say what was built");
            }
            return saved;
        }
        return input.reading.run(
                terminal,
                input.policy(terminal),
                pipeline ->
                        pipeline.check(input.of(List.of(name)), Triage.ofEveryRule(), SubjectDescription.Detail.FILES));
    }

    private static boolean isJson(Path file) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Names.ofTextFile(in.readNBytes(64)).stripLeading().startsWith("{");
        }
    }
}
