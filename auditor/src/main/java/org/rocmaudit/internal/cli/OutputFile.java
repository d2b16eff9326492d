package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.rocmaudit.internal.archive.site.Site;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.files.AtomicFile;

/** One --output FORMAT=FILE. */
record OutputFile<F extends Enum<F>>(F format, String name) {
    /** Finds mistakes before the inputs are read, which can take hours. */
    static <F extends Enum<F>> List<OutputFile<F>> parse(
            List<String> outputs, Class<F> formats, Terminal terminal, Predicate<F> isDirectory) {
        List<OutputFile<F>> files = new ArrayList<>();
        Set<Path> places = new HashSet<>();
        for (String output : outputs) {
            OutputFile<F> file = parse(output, List.of(formats.getEnumConstants()));
            try {
                Path place = AtomicFile.target(terminal.resolve(file.name()));
                if (!places.add(isDirectory.test(file.format()) ? place.resolve(Site.HISTORY) : place)
                        && !AtomicFile.isStream(place)) {
                    throw new UsageException("--output names " + file.name() + " twice");
                }
                if (!terminal.isOwnStream(place) || isDirectory.test(file.format())) {
                    requireWritable(place, isDirectory.test(file.format()));
                }
            } catch (IOException e) {
                throw new UsageException("cannot write " + Failures.describe(file.name(), e));
            }
            files.add(file);
        }
        return files;
    }

    /** Permissions do not tell all, so a directory is tried. */
    static void requireWritable(Path place, boolean directory) throws IOException {
        boolean exists = Files.exists(place);
        if (exists && Files.isDirectory(place) != directory) {
            throw new IOException(directory ? "it is a file" : "it is a directory");
        }
        if (directory || !exists) {
            Files.delete(Files.createFile(AtomicFile.partialIn(exists ? place : requireNonNull(place.getParent()))));
        } else if (!Files.isWritable(place)) {
            throw new AccessDeniedException(place.toString());
        }
    }

    private static <F extends Enum<F>> OutputFile<F> parse(String output, List<F> formats) {
        int equals = output.indexOf('=');
        if (equals < 1 || equals == output.length() - 1) {
            throw new UsageException("--output needs FORMAT=FILE, found '" + output + "'");
        }
        String name = output.substring(0, equals);
        F chosen = formats.stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Spelling.unknown(
                        "format", name, formats.stream().map(Words::label).toList()));
        return new OutputFile<>(chosen, output.substring(equals + 1));
    }

    /** Says whether it worked. One file that fails must not cost the others. */
    boolean write(String content, Terminal terminal) {
        Path path = terminal.resolve(name);
        try {
            if (terminal.isOwnStream(path)) {
                terminal.printTo(path, content.getBytes(UTF_8));
            } else {
                AtomicFile.write(path, content.getBytes(UTF_8));
            }
            return true;
        } catch (IOException e) {
            terminal.say("cannot write " + Failures.describe(name, e));
            return false;
        }
    }

    /** Whether writing it would take the place of something. */
    boolean replaces(Terminal terminal) throws IOException {
        Path target = AtomicFile.target(terminal.resolve(name));
        return Files.isDirectory(target)
                ? Files.exists(target.resolve(Site.HISTORY))
                : !AtomicFile.isStream(target)
                        && !terminal.isOwnStream(target)
                        && target.toFile().length() > 0;
    }
}
