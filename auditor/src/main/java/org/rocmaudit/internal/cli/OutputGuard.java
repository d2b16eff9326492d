package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.format.ReportFormats;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Keeps the outputs of a command from replacing its inputs, or files that the user did not mean to lose. What the
 * arguments show is refused before the audit. Any other file that the run reads is noticed by {@link HostFiles}, and
 * {@link OutputFile} then leaves it alone.
 */
final class OutputGuard {
    private static final Set<String> WRITING_OPTIONS = Set.of("--output", "--to", "--list");

    /** The labels, in the help, of the options whose values can name a file that is read. */
    private static final Set<String> INPUT_LABELS = Set.of("INPUT", "FILE", "TARGETS", "PEM", "MIRROR");

    /** The labels of the positional arguments that name no input: a path inside an input, and a GPU. */
    private static final Set<String> NOT_AUDITED_LABELS = Set.of("PATH", "TARGET");

    private OutputGuard() {}

    /** The refusal of an option, given with its value, that would write over a file which the run reads. */
    static UsageException replacesInput(String option) {
        return new UsageException(option + " would replace an input, a file that this run reads; choose another name");
    }

    /** Whether a file lies in a directory that the command audits, and so may have come with that input. */
    static boolean liesInAuditedInput(Path file, CommandSpec command, Terminal terminal) throws IOException {
        Path directory = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
        for (ArgSpec argument : command.positionalParameters()) {
            if (!NOT_AUDITED_LABELS.contains(argument.paramLabel()) && liesIn(directory, pathsOf(argument, terminal))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Runs a command, unless its arguments already show that an output would replace an input.
     *
     * @param optionFile the file that gave some of the arguments, if any
     */
    static void run(CommandLine command, @Nullable String optionFile, Terminal terminal, Exit exit) throws IOException {
        CommandSpec spec = command.getCommandSpec();
        List<Path> watched = new ArrayList<>();
        OptionSpec outputs = spec.findOption("--output");
        if (outputs != null) {
            for (String output : outputs.stringValues()) {
                String name = output.substring(output.indexOf('=') + 1);
                check("--output " + output, name, spec, optionFile, terminal).ifPresent(watched::add);
            }
        }
        if (command.getCommand() instanceof ExtractCommand extract && extract.list != null) {
            check("--list " + extract.list, extract.list, spec, optionFile, terminal)
                    .ifPresent(watched::add);
        }
        HostFiles.Watch watch = HostFiles.watch(watched);
        try {
            command.<Subcommand>getCommand().run(terminal, exit);
        } finally {
            watch.stop();
        }
    }

    /** Checks the file that an option writes. Returns the file if it may be replaced only as long as the run does not read it. */
    private static Optional<Path> check(
            String option, String name, CommandSpec command, @Nullable String optionFile, Terminal terminal)
            throws IOException {
        Path file = terminal.resolve(name);
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try {
            List<Path> inputs = namedInputs(command, terminal);
            if (optionFile != null) {
                inputs.add(terminal.resolve(optionFile));
            }
            OptionSpec baseline = command.findOption("--baseline");
            boolean isBaseline = baseline != null && isOneOf(file, pathsOf(baseline, terminal));
            boolean isJson = option.toLowerCase(Locale.ROOT).startsWith("--output " + ReportFormats.JSON.name() + "=");
            if ((isBaseline && !isJson) || isInput(file, inputs, terminal)) {
                throw replacesInput(option);
            }
            // The run reads its baseline, and an earlier report inside an audited directory, and may renew both.
            boolean isInInput = places(file).stream().anyMatch(place -> liesIn(place, inputs));
            return isBaseline || isInInput ? Optional.empty() : Optional.of(file);
        } catch (IOException e) {
            throw Failures.within("cannot write " + name, e);
        }
    }

    /** The files and directories that the arguments name, other than the baseline. */
    private static List<Path> namedInputs(CommandSpec command, Terminal terminal) throws IOException {
        List<Path> inputs = new ArrayList<>();
        for (ArgSpec argument : command.args()) {
            boolean isWritten = argument instanceof OptionSpec option && WRITING_OPTIONS.contains(option.longestName());
            if (argument.isPositional() || (INPUT_LABELS.contains(argument.paramLabel()) && !isWritten)) {
                inputs.addAll(pathsOf(argument, terminal));
            }
        }
        return inputs;
    }

    private static boolean isInput(Path file, List<Path> inputs, Terminal terminal) throws IOException {
        if (isOneOf(file, inputs)) {
            return true;
        }
        if (terminal.isOwnStream(file) || !Files.isReadable(file)) {
            return false;
        }
        // Links, a .changes file and the last build bring in files that nobody typed.
        boolean mayBeRead = isBinary(file);
        for (Path place : places(file)) {
            mayBeRead |= liesIn(place, inputs)
                    || place.toString().endsWith(".changes")
                    || place.endsWith(OptionFile.USUAL_NAME);
        }
        return mayBeRead && !Formats.isOwnOutput(file);
    }

    /** Where a file really is, and where its name stands. They differ for a symbolic link. */
    private static List<Path> places(Path file) throws IOException {
        return List.of(
                file.toRealPath(), requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName()));
    }

    private static boolean isOneOf(Path file, List<Path> others) throws IOException {
        for (Path other : others) {
            if (Files.isSameFile(file, other)) {
                return true;
            }
        }
        return false;
    }

    private static boolean liesIn(Path place, List<Path> directories) {
        return directories.stream().anyMatch(place::startsWith);
    }

    private static boolean isBinary(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Names.decodeTextFile(in.readNBytes(4096)).indexOf(0) >= 0;
        }
    }

    /** Every file or directory that an argument may stand for. "oci:image:latest" may be itself, "image:latest" or "image". */
    private static List<Path> pathsOf(ArgSpec argument, Terminal terminal) throws IOException {
        List<Path> found = new ArrayList<>();
        for (String value : argument.stringValues()) {
            // The prefix installed: stays, because "installed:/" reads some packages and not all of "/".
            String withoutPrefix = value.replaceFirst("^(?!installed:)[a-z-]+:(//(?=/))?", "");
            for (String name : List.of(value, withoutPrefix, withoutPrefix.replaceFirst(":.*", ""))) {
                Path path = Names.findArgument(terminal.resolve(name.equals("-") ? "/dev/stdin" : name));
                if (!name.isEmpty() && hasRealPath(path)) {
                    found.add(path.toRealPath());
                }
            }
        }
        return found;
    }

    /** A pipe has none, nor has a deleted file that /dev/stdin still leads to. */
    private static boolean hasRealPath(Path path) throws IOException {
        return (Files.isRegularFile(path) || Files.isDirectory(path))
                && Files.exists(path.toFile().getCanonicalFile().toPath());
    }

    /** An option file that nobody named may write only below the working directory, and replace only our own reports. */
    static void requireHarmless(List<OptionFile.Setting> settings, Terminal terminal) throws IOException {
        String remedy = "; an option file may do that only if you name it with --config";
        for (OptionFile.Setting setting : settings) {
            if (!WRITING_OPTIONS.contains(setting.option())) {
                continue;
            }
            Path target = terminal.resolve(setting.value().replaceFirst("^(\\w+=|oci:)", ""));
            if (!staysBelow(target, terminal.workingDirectory())) {
                throw setting.fault("this line writes outside the working directory" + remedy);
            }
            boolean replacesFile = Files.exists(target) && !Files.isDirectory(target);
            if (replacesFile && !(Files.isRegularFile(target) && Formats.isOwnOutput(target))) {
                throw setting.fault("this line would replace a file that is not a report of rocm-audit" + remedy);
            }
        }
    }

    /** Neither ".." nor a link may lead out of the directory. A dangling link could lead anywhere. */
    private static boolean staysBelow(Path target, Path directory) throws IOException {
        Path existing = target;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        return target.normalize().startsWith(directory)
                && Files.exists(existing)
                && existing.toRealPath().startsWith(directory.toRealPath());
    }
}
