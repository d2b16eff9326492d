package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.files.AtomicFile;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options --format and --output, which say in which formats a report goes where. */
final class DestinationOptions<R> {
    private final List<Format<R>> formats;
    private final OptionSpec option;
    private List<OutputFile<R>> files = List.of();

    final FormatOption<R> standardOutput;

    /** An annotation can only hold a constant description, so --output is built in code. */
    @Mixin
    final CommandSpec spec;

    DestinationOptions(List<Format<R>> formats) {
        this.formats = formats;
        this.standardOutput = new FormatOption<>(formats);
        StringBuilder description =
                new StringBuilder("Also write the report to a file, in any of those formats. This can be repeated.");
        for (Format<R> format : formats) {
            if (format instanceof Format.Directory<R> directory) {
                description.append(" " + directory.name() + "=DIR " + directory.purpose() + ".");
            }
        }
        this.option = OptionSpec.builder("--output")
                .paramLabel("FORMAT=FILE")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .description(description.toString())
                .build();
        this.spec = CommandSpec.create().addMixin("format", standardOutput.spec).addOption(option);
    }

    /** Finds mistakes before the inputs are read, which can take hours. It must precede {@link #files}. */
    void validate(Terminal terminal) {
        List<OutputFile<R>> parsed = new ArrayList<>();
        Set<Path> targets = new HashSet<>();
        for (String argument : option.stringValues()) {
            OutputFile<R> file = OutputFile.parse(argument, formats);
            try {
                for (Path target : file.targets(terminal)) {
                    if (!targets.add(target) && !AtomicFile.isStream(target)) {
                        throw new UsageException("--output names " + file.name() + " twice");
                    }
                }
                file.requireWritable(terminal);
            } catch (IOException e) {
                throw new UsageException("cannot write " + Failures.describe(file.name(), e));
            }
            parsed.add(file);
        }
        files = parsed;
        standardOutput.chosen();
    }

    List<OutputFile<R>> files() {
        return files;
    }

    /** The format of standard output, and that of each file. */
    List<Format<R>> chosenFormats() {
        List<Format<R>> chosen = new ArrayList<>(List.of(standardOutput.chosen()));
        files.forEach(file -> chosen.add(file.format()));
        return chosen;
    }
}
