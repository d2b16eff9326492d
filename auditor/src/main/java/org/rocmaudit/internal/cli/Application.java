package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.input.deb.ChangesFile;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.Version;
import org.rocmaudit.internal.support.compress.Decompressor;
import org.rocmaudit.internal.support.process.Threads;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The top command: it picks the subcommand, and turns every failure into one line and an exit code. */
@Command(
        name = "rocm-audit",
        mixinStandardHelpOptions = true,
        versionProvider = Application.VersionProvider.class,
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        header = "Check whether packages, images and wheels will run on AMD GPUs.",
        description =
                "rocm-audit finds the GPU targets, such as gfx1100, that software was really built for, and checks that its shared libraries will be found. It needs no GPU, and runs nothing that it reads.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Passed",
            "1:Could not tell: bad usage, an unreadable input, or the answer depends on a file that is not among the inputs",
            "2:An error was found, or the answer is no"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  # Something does not run on your machine:",
            "  rocm-audit doctor",
            "  # You made a package, an image or a wheel, which must run on these GPUs:",
            "  rocm-audit check --expect gfx90a,gfx1100 dist/app.whl",
            "  # You look after a Debian suite:",
            "  rocm-audit archive --suite sid --output html=sid.html",
            "  # All options and more examples:",
            "  rocm-audit check --help"
        })
public final class Application {
    private static final Map<String, Supplier<Subcommand>> COMMANDS = commands();

    private Application() {}

    private static Map<String, Supplier<Subcommand>> commands() {
        Map<String, Supplier<Subcommand>> commands = new LinkedHashMap<>();
        commands.put("check", CheckCommand::new);
        commands.put("list", ListCommand::new);
        commands.put("field", FieldCommand::new);
        commands.put("supports", SupportsCommand::new);
        commands.put("doctor", DoctorCommand::new);
        commands.put("closure", ClosureCommand::new);
        commands.put("size", SizeCommand::new);
        commands.put("extract", ExtractCommand::new);
        commands.put("archive", ArchiveCommand::new);
        commands.put("merge", MergeCommand::new);
        commands.put("diff", DiffCommand::new);
        commands.put("explain", ExplainCommand::new);
        commands.put("targets", TargetsCommand::new);
        return commands;
    }

    /** The whole command line, for help, man pages and completion. */
    public static CommandLine commandLine() {
        return commandLine(COMMANDS.keySet());
    }

    static Set<String> commandNames() {
        return COMMANDS.keySet();
    }

    /** A fresh parser for one command. Its parent takes the arguments. */
    static CommandLine subcommand(String name) {
        return requireNonNull(commandLine(List.of(name)).getSubcommands().get(name));
    }

    private static CommandLine commandLine(Collection<String> names) {
        // Each of these spares picocli some reflection or class loading at start-up.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        // Once a command is named, the top command's help is not needed, so its annotations are not read.
        CommandLine top = new CommandLine(
                names.size() == 1 ? CommandLine.Model.CommandSpec.create().name("rocm-audit") : new Application());
        names.forEach(name ->
                top.addSubcommand(name, requireNonNull(COMMANDS.get(name)).get()));
        return top.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(OptionSections.WIDTH);
    }

    /** While the arguments are parsed, the other core loads what an audit will need. */
    public static int runAsProcess(String... args) {
        Thread preload = Threads.daemon(() -> {
            TargetTable.bundled();
            Rules.all();
            List<String> words = List.of(args);
            if (words.contains("doctor")) {
                Json.preload();
            }
            if (!words.contains("--pure-java") && words.stream().anyMatch(ChangesFile::isPackageName)) {
                Decompressor.preload();
            }
        });
        preload.start();
        int exit = run(Terminal.ofProcess(), args);
        try {
            // Leaving while JNA unpacks itself would leave its temporary file behind.
            preload.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return exit;
    }

    public static int run(Terminal terminal, String... args) {
        Exit exit = new Exit();
        try {
            dispatch(terminal, exit, args);
            return exit.code();
        } catch (CommandLine.ParameterException e) {
            terminal.say(e.getMessage() + "; see '"
                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'" + suggestion(e));
        } catch (UsageException | InvalidPathException | UncheckedIOException e) {
            terminal.say(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            // A reader that has seen enough, such as head, is no fault worth a message.
            if (!Failures.describe(e).endsWith("Broken pipe")) {
                terminal.say(Failures.describe(e));
            }
        } catch (OutOfMemoryError e) {
            terminal.say("out of memory; allow more with ROCM_AUDIT_JAVA_OPTS=-Xmx2g, or lower --jobs");
        } catch (RuntimeException | StackOverflowError e) {
            terminal.say("internal error, nothing was audited: " + Failures.describeBug(e));
        }
        exit.note(Exit.Event.ABORTED);
        return exit.code();
    }

    private static void dispatch(Terminal terminal, Exit exit, String... args) throws IOException {
        if (args.length > 0 && args[0].equals("help")) {
            dispatch(terminal, exit, args.length > 1 ? new String[] {args[1], "--help"} : new String[] {"--help"});
            return;
        }
        boolean named = args.length > 0 && COMMANDS.containsKey(args[0]);
        if (args.length > 0 && !named && !args[0].startsWith("-")) {
            throw Spelling.unknown("command", args[0], COMMANDS.keySet());
        }
        List<CommandLine> parsed = parse(commandLine(named ? List.of(args[0]) : COMMANDS.keySet()), args)
                .asCommandLineList();
        CommandLine command = parsed.get(parsed.size() - 1);
        if (command.isVersionHelpRequested()) {
            terminal.print("rocm-audit " + Version.get() + "\n");
        } else if (command.isUsageHelpRequested()) {
            command.getHelpSectionMap()
                    .put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST, OptionSections::options);
            command.getHelpSectionMap()
                    .put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_PARAMETER_LIST, OptionSections::parameters);
            terminal.print(command.getUsageMessage(
                    terminal.wantsColour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF));
        } else if (command.getCommand() instanceof Subcommand) {
            runSubcommand(command, List.of(args).subList(1, args.length), terminal, exit);
        } else {
            terminal.status(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
            exit.note(Exit.Event.ABORTED);
        }
    }

    /** {@code typed} are the words after the command's name. */
    private static void runSubcommand(CommandLine given, List<String> typed, Terminal terminal, Exit exit)
            throws IOException {
        Subcommand command = given.getCommand();
        boolean fileWasNamed = command.optionFile != null;
        String file = fileWasNamed ? command.optionFile : usualOptionFile(given, terminal);
        if (file == null) {
            OutputGuard.run(given, null, terminal, exit);
            return;
        }
        OptionFile options = OptionFile.parse(file, terminal.readText(file), COMMANDS.keySet());
        ConfiguredCommand configured = new ConfiguredCommand(given.getCommandName(), typed, options);
        if (!fileWasNamed && !configured.settings().isEmpty()) {
            // A file that nobody named can change what passes, so its use is never silent.
            terminal.say("using the options in " + file);
        }
        configured.run(terminal, exit, fileWasNamed ? List.of() : configured.settings());
    }

    /** The rocm-audit.conf to obey without being asked, or null. One that came with an input could turn findings off. */
    private static @Nullable String usualOptionFile(CommandLine given, Terminal terminal) throws IOException {
        if (given.<Subcommand>getCommand().noUsualFile) {
            return null;
        }
        String file = OptionFile.usual(terminal.workingDirectory()).orElse(null);
        if (file != null && OutputGuard.liesInAuditedInput(terminal.resolve(file), given.getCommandSpec(), terminal)) {
            terminal.say("not using " + file + ", which lies in an input; to use it, name it with --config");
            return null;
        }
        return file;
    }

    /** A converter's own message reaches the user as it is, without picocli's wrapping. */
    static CommandLine.ParseResult parse(CommandLine top, String... args) {
        try {
            return top.parseArgs(args);
        } catch (CommandLine.ParameterException e) {
            if (e.getCause() instanceof UsageException mistake) {
                throw mistake;
            }
            throw e;
        }
    }

    private static String suggestion(CommandLine.ParameterException e) {
        if (e instanceof CommandLine.UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
            String typed = Words.fields(unmatched.getUnmatched().get(0), '=').get(0);
            return "; did you mean "
                    + Spelling.nearest(
                                    typed,
                                    e.getCommandLine()
                                            .getCommandSpec()
                                            .optionsMap()
                                            .keySet())
                            .get(0) + "?";
        }
        return "";
    }

    /** Tells picocli the version, for the man pages. */
    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"rocm-audit " + Version.get()};
        }
    }
}
