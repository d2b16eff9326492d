package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.function.Supplier;
import org.rocmaudit.internal.support.Json;
import picocli.CommandLine.Option;

/** The formats of commands that give an answer rather than findings. */
final class PlainFormat {
    enum Choice {
        TEXT,
        JSON
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    Choice choice = Choice.TEXT;

    void print(Terminal terminal, Object json, Supplier<String> text) throws IOException {
        terminal.print(choice == Choice.JSON ? Json.pretty(json) : text.get());
    }
}
