package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command line with the settings of an option file added. Every mistake in the file is reported with its line. */
final class ConfiguredCommand {
    private static final Set<String> NOT_IN_A_FILE = Set.of("--config", "--no-config", "--help");

    private final String name;
    private final List<String> typed;
    private final String fileName;
    private final List<Argument> added = new ArrayList<>();

    /** A setting as a word of the command line, such as "--expect=gfx90a". */
    private record Argument(OptionFile.Setting setting, String word) {}

    /**
     * An option that can be repeated adds to the typed ones. Any other gets its value from the command line, or else
     * from the command's own section, or else from above the first heading.
     */
    ConfiguredCommand(String name, List<String> typed, OptionFile file) {
        this.name = name;
        this.typed = typed;
        this.fileName = file.name();
        CommandLine.ParseResult given = parse(0).getParseResult();
        Set<String> alreadySet = new HashSet<>();
        for (OptionFile.Setting setting : file.settings()) {
            OptionSpec option = given.commandSpec().optionsMap().get(setting.option());
            boolean forThisCommand =
                    setting.command() == null || setting.command().equals(name);
            if (option == null || !forThisCommand || NOT_IN_A_FILE.contains(setting.option())) {
                requireKnown(setting);
            } else if (option.isMultiValue()) {
                add(setting, option);
            } else if (!given.hasMatchedOption(option) && !isOverriddenInOwnSection(setting, file)) {
                if (!alreadySet.add(setting.option())) {
                    throw setting.fault(setting.option() + " can be given only once");
                }
                add(setting, option);
            }
        }
    }

    /** The settings of the file that take effect. */
    List<OptionFile.Setting> settings() {
        return added.stream().map(Argument::setting).toList();
    }

    private boolean isOverriddenInOwnSection(OptionFile.Setting setting, OptionFile file) {
        return setting.command() == null
                && file.settings().stream()
                        .anyMatch(other ->
                                name.equals(other.command()) && other.option().equals(setting.option()));
    }

    /** A setting that this run does not use must still be an option of some command that it could apply to. */
    private static void requireKnown(OptionFile.Setting setting) {
        if (NOT_IN_A_FILE.contains(setting.option())) {
            throw setting.fault(setting.option() + " belongs on the command line");
        }
        Set<String> commands = setting.command() == null ? Application.commandNames() : Set.of(setting.command());
        Set<String> known = new TreeSet<>();
        for (String command : commands) {
            known.addAll(Application.subcommand(command)
                    .getCommandSpec()
                    .optionsMap()
                    .keySet());
            if (known.contains(setting.option())) {
                return;
            }
        }
        known.removeAll(NOT_IN_A_FILE);
        throw setting.fault(String.valueOf(
                Spelling.unknown("option", setting.option(), known).getMessage()));
    }

    private void add(OptionFile.Setting setting, OptionSpec option) {
        String value = setting.value();
        if (option.arity().max() == 0) {
            if (isYes(setting)) {
                added.add(new Argument(setting, setting.option()));
            }
        } else if (value.isEmpty()) {
            throw setting.fault(setting.option() + " needs a value");
        } else {
            // In a file, blanks may separate the items of a list too.
            String items = option.splitRegex().isEmpty() ? value : String.join(",", Words.split(value, ","));
            added.add(new Argument(setting, setting.option() + "=" + items));
        }
    }

    private static boolean isYes(OptionFile.Setting setting) {
        return switch (setting.value().toLowerCase(Locale.ROOT)) {
            case "", "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw setting.fault(setting.option() + " takes yes or no, found '" + setting.value() + "'");
        };
    }

    /** The {@code untrusted} settings are limited in what they may write. */
    void run(Terminal terminal, Exit exit, List<OptionFile.Setting> untrusted) throws IOException {
        try {
            CommandLine command = parse(added.size());
            OutputGuard.requireHarmless(untrusted, terminal);
            OutputGuard.run(command, fileName, terminal, exit);
        } catch (UsageException | CommandLine.ParameterException e) {
            // The line to blame is the first with which the same mistake appears. With none, it was typed.
            String message = String.valueOf(e.getMessage());
            for (int count = 0; count <= added.size(); count++) {
                if (message.equals(firstMistake(count, terminal))) {
                    throw count == 0 ? e : added.get(count - 1).setting().fault(message);
                }
            }
            throw e;
        }
    }

    /** Parses the typed words together with the first {@code count} settings. */
    private CommandLine parse(int count) {
        List<String> words = new ArrayList<>(List.of(name));
        added.subList(0, count).forEach(argument -> words.add(argument.word()));
        words.addAll(typed);
        CommandLine command = Application.subcommand(name);
        Application.parse(command.getParent(), words.toArray(String[]::new));
        return command;
    }

    /** The message that the first {@code count} settings give before any input is read, or null. */
    private @Nullable String firstMistake(int count, Terminal terminal) {
        try {
            List<Object> groups = optionGroups(parse(count).getCommandSpec());
            TargetTable table = TargetTable.bundled();
            for (Object group : groups) {
                if (group instanceof TableOption tables) {
                    table = tables.table(terminal);
                }
            }
            for (Object group : groups) {
                if (group instanceof SelfValidating options) {
                    options.validate(terminal, table);
                }
            }
            return null;
        } catch (UsageException | CommandLine.ParameterException e) {
            return e.getMessage();
        }
    }

    /** The command's object, and those of its mixins at any depth. */
    private static List<Object> optionGroups(CommandSpec spec) {
        List<Object> groups = new ArrayList<>();
        groups.add(spec.userObject());
        spec.mixins().values().forEach(mixin -> groups.addAll(optionGroups(mixin)));
        return groups;
    }
}
