package org.rocmaudit.internal.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Limits a command to some files of its input. */
final class EntryOption {
    @Option(
            names = "--entry",
            paramLabel = "PATH",
            description = "Ask only about this program, library or directory in the input, and about what it loads.")
    List<String> paths = new ArrayList<>();
}
