package org.rocmaudit.internal.cli;

import org.rocmaudit.internal.archive.format.ArchiveFormat;
import picocli.CommandLine.Option;

/** The output options of a suite's report, which has more formats than that of {@code check}, and matrices. */
final class ArchiveOutputOptions extends OutputOptions {
    @Option(names = "--matrix", description = "In the text report, also show tables of packages and GPUs.")
    boolean matrix;

    ArchiveOutputOptions() {
        super(ArchiveFormat.all());
    }

    @Override
    boolean showsMatrix() {
        return matrix;
    }
}
