package org.rocmaudit.internal.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The base of all commands, with the options that each of them has. */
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
            description = {
                "Take options from this file.",
                "The default is debian/rocm-audit.conf in a source package, and elsewhere rocm-audit.conf in the working directory."
            })
    @Nullable
    String optionFile;

    @Option(names = "--no-config", order = 999, description = "Do not look for a rocm-audit.conf.")
    boolean noUsualFile;

    /** The command tells {@code exit} what happened. A mistake of the user's is thrown as a UsageException. */
    abstract void run(Terminal terminal, Exit exit) throws IOException;
}
