package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Decides, before anything is read, what the outputs of a command may replace. */
final class OutputGuard {
    private static final Set<String> WRITING = Set.of("--output", "--to");
    /** The labels of the options whose files are read.  */
    private static final Set<String> READ = Set.of("INPUT", "FILE", "TARGETS", "PEM", "MIRROR");

    private OutputGuard() {}

    /** Whether a file lies in what the command audits, and so may have come with that. */
    static boolean isAudited(Path file, CommandSpec command, Terminal terminal) throws IOException {
        Path place = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
        return paths(
                        command.positionalParameters().stream()
                                .filter(arg -> !arg.paramLabel().matches("PATH|TARGET")),
                        terminal)
                .stream()
                .anyMatch(place::startsWith);
    }

    /** {@code unasked} are the settings of an option file that nobody named. */
    static void check(CommandSpec command, List<OptionFile.Setting> unasked, Terminal terminal) throws IOException {
        for (OptionFile.Setting setting : unasked) {
            if (WRITING.contains(setting.option())) {
                requireHarmless(setting, terminal);
            }
        }
        OptionSpec outputs = command.optionsMap().get("--output");
        for (String output : outputs == null ? List.<String>of() : outputs.stringValues()) {
            String name = output.substring(output.indexOf('=') + 1);
            Path file = terminal.resolve(name);
            try {
                if (Files.isRegularFile(file)
                        && isInput(file, output.regionMatches(true, 0, "json=", 0, 5), command, terminal)) {
                    throw new UsageException("--output " + output + " would replace an input");
                }
            } catch (IOException e) {
                throw Failures.within("cannot write " + name, e);
            }
        }
    }

    /** Only a JSON report may renew the run's own baseline. */
    private static boolean isInput(Path file, boolean isJson, CommandSpec command, Terminal terminal)
            throws IOException {
        List<Path> inputs = paths(
                command.args().stream()
                        .filter(arg -> arg.isPositional()
                                || READ.contains(arg.paramLabel())
                                || (!isJson && arg.paramLabel().equals("OLD.json"))),
                terminal);
        for (Path input : inputs) {
            if (Files.isSameFile(file, input)) {
                return true;
            }
        }
        if (terminal.isOwnStream(file) || !Files.isReadable(file)) {
            return false;
        }
        // Links, a .changes file and the last build bring in files that nobody typed.
        boolean mayBeRead = isBinary(file)
                || Stream.of(
                                file.toRealPath(),
                                requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName()))
                        .anyMatch(place -> inputs.stream().anyMatch(place::startsWith)
                                || place.toString().endsWith(".changes")
                                || place.endsWith(OptionFile.USUAL_NAME));
        return mayBeRead && !Formats.isOwnOutput(file);
    }

    private static boolean isBinary(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Names.ofTextFile(in.readNBytes(4096)).indexOf(0) >= 0;
        }
    }

    /** Every file or directory that an argument may stand for, with or without a prefix and a tag. */
    private static List<Path> paths(Stream<? extends ArgSpec> args, Terminal terminal) throws IOException {
        List<Path> found = new ArrayList<>();
        for (String value : args.flatMap(arg -> arg.stringValues().stream()).toList()) {
            String place = value.replaceFirst("^(?!installed:)[a-z-]+:(//(?=/))?", "");
            for (String name : List.of(value, place, place.replaceFirst(":.*", ""))) {
                Path path = Names.find(terminal.resolve(name.equals("-") ? "/dev/stdin" : name));
                if (!name.isEmpty()
                        && (Files.isRegularFile(path) || Files.isDirectory(path))
                        && Files.exists(path.toFile().getCanonicalFile().toPath())) {
                    found.add(path.toRealPath());
                }
            }
        }
        return found;
    }

    private static void requireHarmless(OptionFile.Setting setting, Terminal terminal) throws IOException {
        Path directory = terminal.workingDirectory();
        Path target = directory.resolve(setting.value().replaceFirst("^(\\w+=|oci:)", ""));
        Path existing = Stream.iterate(target, Objects::nonNull, Path::getParent)
                .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))
                .findFirst()
                .orElseThrow();
        String remedy = "; to allow that, name this file with --config";
        if (!target.normalize().startsWith(directory)
                || !Files.exists(existing)
                || !existing.toRealPath().startsWith(directory.toRealPath())) {
            throw setting.fault("it writes outside the working directory" + remedy);
        }
        if (Files.exists(target)
                && !Files.isDirectory(target)
                && !(Files.isRegularFile(target) && Formats.isOwnOutput(target))) {
            throw setting.fault("it would replace a file that is no report of rocm-audit" + remedy);
        }
    }
}
