package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.RunStatus;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.output.text.ResultLine;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The option --format. Its values, help and completion come from the command's list of formats. */
final class FormatOption<R> {
    private final List<Format<R>> formats;
    private final OptionSpec option;

    /** An annotation can only hold a constant description, so the option is built in code. */
    @Mixin
    final CommandSpec spec;

    /** The first format is the default. */
    FormatOption(List<Format<R>> formats) {
        this.formats = formats;
        List<String> names = formats.stream()
                .filter(format -> format instanceof Format.Document)
                .map(Format::name)
                .toList();
        List<String> described = new ArrayList<>(names);
        described.set(0, names.get(0) + " (the default)");
        this.option = OptionSpec.builder("--format")
                .paramLabel("FORMAT")
                .type(String.class)
                .converters(this::requireKnown)
                .completionCandidates(names)
                .description("The format of standard output: " + Formats.enumerate(described, "or") + ".")
                .build();
        this.spec = CommandSpec.create().addOption(option);
    }

    /** For a command that has only text and JSON. */
    static <R> FormatOption<R> textOrJson(BiFunction<R, View, String> text) {
        return new FormatOption<>(Format.textAndJson(text));
    }

    private String requireKnown(String name) {
        if (Formats.find(name, formats).isEmpty()) {
            List<String> known = formats.stream()
                    .map(format -> format.name().toUpperCase(Locale.ROOT))
                    .toList();
            throw new CommandLine.TypeConversionException(
                    "expected one of " + known + " (case-insensitive) but was '" + name + "'");
        }
        return name;
    }

    Format.Document<R> chosen() {
        String name = option.getValue();
        Format<R> format =
                name == null ? formats.get(0) : Formats.find(name, formats).orElseThrow();
        if (format instanceof Format.Document<R> document) {
            return document;
        }
        throw new UsageException(
                "a " + format.name() + " is a directory; write it with --output " + format.name() + "=DIR");
    }

    boolean isDefault() {
        return chosen().equals(formats.get(0));
    }

    /** Ends a text report with its result. {@code ofComplete} words that for a run in which all was read. */
    void printResult(RunStatus status, Supplier<String> ofComplete, Terminal terminal) throws IOException {
        if (isDefault()) {
            terminal.print(
                    status == RunStatus.INCOMPLETE ? ResultLine.incomplete(terminal.wantsColour()) : ofComplete.get());
        }
    }

    void print(R report, Terminal terminal) throws IOException {
        terminal.print(chosen().render(report, View.plain(terminal.wantsColour())));
    }
}
