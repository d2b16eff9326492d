package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What all commands have in common. */
@Command(
        addMethodSubcommands = false,
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        parameterListHeading = "%n")
abstract class Subcommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 1000,
            description = "Show this help.")
    boolean help;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 998,
            description =
                    "Take options from this file (default: rocm-audit.conf in the source package's debian/, or else here).")
    @Nullable
    String optionFile;

    @Option(names = "--no-config", order = 999, description = "Do not look for a rocm-audit.conf.")
    boolean noUsualFile;

    abstract int run(Terminal terminal) throws IOException;

    /** Says on standard error what could not be read, and returns whether there was any. */
    static boolean reportUnread(List<String> unread, Terminal terminal) {
        unread.forEach(terminal::say);
        return !unread.isEmpty();
    }
}
