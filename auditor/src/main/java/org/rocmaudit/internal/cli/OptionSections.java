package org.rocmaudit.internal.cli;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.Lines;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Lists a command's arguments in --help. The everyday options come first, in full. Each of the others gets one line under
 * a heading, with the first part of its description; the man page has the rest.
 */
final class OptionSections {
    static final int WIDTH = 100;
    private static final int NAME_WIDTH = 27;

    private static final List<Section> SECTIONS = List.of(
            new Section(
                    "More checks, and option files",
                    "--own-kernels --field --only --suppress --max-glibc --max-size --show-overrides --target-table --config --no-config"),
            new Section(
                    "Which files count, and where they will be installed",
                    "--at --without --exclude --one-file-system --library-path --opens --system-lib --no-system-libs"),
            new Section(
                    "Debian archives",
                    "--mirror --suite --base-suite --component --arch --keyring --allow-unsigned --allow-expired"),
            new Section("Registries and downloads", "--platform --plain-http --ca-file --timeout --retries"),
            new Section("Tuning", "--jobs --no-cache --pure-java --limit --no-progress"));

    /** Options of those sections that are everyday ones for one command. */
    private static final Set<String> EVERYDAY =
            Set.of("archive --suite", "size --max-size", "extract --without", "field --field");

    private record Section(String heading, String optionNames) {
        boolean has(OptionSpec option) {
            return Words.split(optionNames).contains(option.longestName())
                    && !EVERYDAY.contains(option.command().name() + " " + option.longestName());
        }
    }

    private OptionSections() {}

    static String parameters(CommandLine.Help help) {
        Lines out = new Lines(/* colour= */ false);
        help.commandSpec().positionalParameters().forEach(each -> inFull(each.paramLabel(), each, out));
        return out.toString();
    }

    static String options(CommandLine.Help help) {
        List<OptionSpec> options = help.commandSpec().options().stream()
                .sorted(Comparator.comparingInt(OptionSpec::order))
                .toList();
        Lines out = new Lines(/* colour= */ false).add("").add("Options:");
        for (OptionSpec option : options) {
            if (SECTIONS.stream().noneMatch(section -> section.has(option))) {
                inFull(synopsis(option), option, out);
            }
        }
        for (Section section : SECTIONS) {
            List<OptionSpec> members = options.stream().filter(section::has).toList();
            if (!members.isEmpty()) {
                out.section(section.heading() + ":");
                members.forEach(option -> out.add(nameColumn(synopsis(option)) + option.description()[0]));
            }
        }
        return out.toString();
    }

    private static void inFull(String name, ArgSpec argument, Lines out) {
        out.wrapped(nameColumn(name), nameColumn(""), String.join(" ", argument.description()), WIDTH);
    }

    private static String nameColumn(String name) {
        return "  " + Lines.pad(name, NAME_WIDTH) + " ";
    }

    /** As in "-j, --jobs N". */
    private static String synopsis(OptionSpec option) {
        return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
    }
}
