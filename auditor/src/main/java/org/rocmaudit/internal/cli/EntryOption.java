package org.rocmaudit.internal.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Limits a command to some files of its input. */
final class EntryOption {
    @Option(
            names = "--entry",
            paramLabel = "PATH",
            description = "Use only this program, library or directory of the input, and what it loads.")
    List<String> paths = new ArrayList<>();
}
