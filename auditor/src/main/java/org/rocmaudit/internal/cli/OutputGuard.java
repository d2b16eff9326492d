package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.read.deb.ChangesFile;
import org.rocmaudit.internal.report.render.OwnOutput;
import org.rocmaudit.internal.text.UsageException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Decides, before anything is read, what the outputs of a command may replace. */
final class OutputGuard {
    private static final Set<String> WRITING = Set.of("--output", "--to");
    /** The labels of the options whose files are read. A baseline is not among them, as a run may renew its own. */
    private static final Set<String> READ = Set.of("INPUT", "FILE", "TARGETS", "PEM", "MIRROR");

    private OutputGuard() {}

    /** Whether a file lies in what the command audits, and so may have come with that. */
    static boolean isAudited(Path file, CommandSpec command, Terminal terminal) throws IOException {
        Path place = file.toAbsolutePath().getParent().toRealPath();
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
            if (Files.isRegularFile(file) && isInput(file.toRealPath(), command, terminal)) {
                throw new UsageException("--output " + output + " would replace an input");
            }
        }
    }

    private static boolean isInput(Path file, CommandSpec command, Terminal terminal) throws IOException {
        List<Path> inputs = paths(
                command.args().stream().filter(arg -> arg.isPositional() || READ.contains(arg.paramLabel())), terminal);
        for (Path input : inputs) {
            if (Files.isSameFile(file, input)) {
                return true;
            }
        }
        // A .changes file and the last build bring in packages that nobody typed.
        boolean mayBeRead = inputs.stream().anyMatch(file::startsWith)
                || ChangesFile.isPackageName(file.toString())
                || file.toString().endsWith(".changes");
        return mayBeRead && !terminal.isOwnStream(file) && !OwnOutput.isIn(file);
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
                && !(Files.isRegularFile(target) && OwnOutput.isIn(target))) {
            throw setting.fault("it would replace a file that is no report of rocm-audit" + remedy);
        }
    }
}
