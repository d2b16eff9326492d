package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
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
    private final Function<String, CommandLine> commands;
    private final List<Argument> added = new ArrayList<>();

    private record Argument(OptionFile.Setting setting, String text) {}

    /** {@code commands} makes a fresh parser for a command's name. */
    ConfiguredCommand(String name, List<String> typed, Function<String, CommandLine> commands) {
        this.name = name;
        this.typed = typed;
        this.commands = commands;
    }

    /**
     * Says whether any setting applies. An option that takes one value gets it from the command line first, then from the command's own section.
     */
    boolean add(OptionFile file, Set<String> commandNames) {
        CommandLine.ParseResult given = parse(0).getParseResult();
        Set<String> single = new HashSet<>();
        for (OptionFile.Setting setting : file.settings()) {
            OptionSpec option = given.commandSpec().optionsMap().get(setting.option());
            boolean forThisCommand =
                    setting.command() == null || setting.command().equals(name);
            if (option == null || !forThisCommand || NOT_IN_A_FILE.contains(setting.option())) {
                requireKnown(setting, setting.command() == null ? commandNames : Set.of(setting.command()));
            } else if (option.isMultiValue() || !(given.hasMatchedOption(option) || isSetAgain(setting, file))) {
                if (!option.isMultiValue() && !single.add(setting.option())) {
                    throw setting.fault(setting.option() + " can be given only once");
                }
                argument(setting, option).ifPresent(text -> added.add(new Argument(setting, text)));
            }
        }
        return !added.isEmpty();
    }

    private boolean isSetAgain(OptionFile.Setting setting, OptionFile file) {
        return setting.command() == null
                && file.settings().stream()
                        .anyMatch(other ->
                                name.equals(other.command()) && other.option().equals(setting.option()));
    }

    private void requireKnown(OptionFile.Setting setting, Set<String> among) {
        Set<String> known = new TreeSet<>();
        for (String command : among) {
            known.addAll(commands.apply(command).getCommandSpec().optionsMap().keySet());
            known.removeAll(NOT_IN_A_FILE);
            if (known.contains(setting.option())) {
                return;
            }
        }
        throw setting.fault(
                NOT_IN_A_FILE.contains(setting.option())
                        ? setting.option() + " belongs on the command line"
                        : String.valueOf(Spelling.unknown("option", setting.option(), known)
                                .getMessage()));
    }

    private static Optional<String> argument(OptionFile.Setting setting, OptionSpec option) {
        String value = setting.value();
        if (option.arity().max() == 0) {
            return switch (value.toLowerCase(Locale.ROOT)) {
                case "", "true", "yes", "on" -> Optional.of(setting.option());
                case "false", "no", "off" -> Optional.empty();
                default -> throw setting.fault(setting.option() + " takes yes or no, found '" + value + "'");
            };
        }
        if (value.isEmpty()) {
            throw setting.fault(setting.option() + " needs a value");
        }
        return Optional.of(setting.option() + "="
                + (option.splitRegex().isEmpty() ? value : String.join(",", Words.split(value, ","))));
    }

    int run(Terminal terminal, boolean fileWasNamed) throws IOException {
        try {
            CommandLine command = parse(added.size());
            OutputGuard.check(
                    command.getCommandSpec(),
                    fileWasNamed
                            ? List.of()
                            : added.stream().map(Argument::setting).toList(),
                    terminal);
            return command.<Subcommand>getCommand().run(terminal);
        } catch (UsageException | CommandLine.ParameterException e) {
            // The line to blame is the first with which the same mistake appears.
            for (int count = 0; count <= added.size(); count++) {
                if (mistake(count, terminal)
                        .filter(message -> message.equals(e.getMessage()))
                        .isPresent()) {
                    throw count == 0 ? e : added.get(count - 1).setting().fault(String.valueOf(e.getMessage()));
                }
            }
            throw e;
        }
    }

    private CommandLine parse(int settings) {
        CommandLine command = commands.apply(name);
        List<String> words = new ArrayList<>(List.of(name));
        added.stream().limit(settings).forEach(argument -> words.add(argument.text()));
        words.addAll(typed);
        Application.parse(command.getParent(), words.toArray(String[]::new));
        return command;
    }

    private Optional<String> mistake(int settings, Terminal terminal) {
        try {
            List<Object> groups = groups(parse(settings).getCommandSpec()).toList();
            TableOption tables = groups.stream()
                    .filter(TableOption.class::isInstance)
                    .map(TableOption.class::cast)
                    .findFirst()
                    .orElseGet(TableOption::new);
            TargetTable table = tables.table(terminal);
            groups.stream()
                    .filter(SelfValidating.class::isInstance)
                    .forEach(group -> ((SelfValidating) group).validate(terminal, table));
            return Optional.empty();
        } catch (UsageException | CommandLine.ParameterException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    private static Stream<Object> groups(CommandSpec spec) {
        return Stream.concat(
                Stream.of(spec.userObject()), spec.mixins().values().stream().flatMap(ConfiguredCommand::groups));
    }
}
