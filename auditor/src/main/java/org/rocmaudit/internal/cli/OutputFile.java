package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.rocmaudit.internal.io.AtomicFile;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.text.Spelling;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** One --output FORMAT=FILE. */
record OutputFile<F extends Enum<F>>(F format, String name) {
    /** Finds mistakes before the inputs are read, which can take hours. */
    static <F extends Enum<F>> List<OutputFile<F>> parse(
            List<String> outputs, Class<F> formats, Terminal terminal, Predicate<F> isDirectory) {
        List<OutputFile<F>> files = new ArrayList<>();
        Set<Path> places = new HashSet<>();
        for (String output : outputs) {
            OutputFile<F> file = parse(output, List.of(formats.getEnumConstants()));
            Path place = terminal.resolve(file.name());
            if (!places.add(place.normalize())) {
                throw new UsageException("--output names " + file.name() + " twice");
            }
            boolean directory = isDirectory.test(file.format());
            boolean exists = Files.exists(place);
            if ((exists && Files.isDirectory(place) != directory)
                    || !Files.isWritable(exists ? place : Objects.requireNonNull(place.getParent()))) {
                throw new UsageException("cannot write " + file.name() + ": it is a "
                        + (directory ? "file" : "directory") + ", or its directory is absent or read-only");
            }
            files.add(file);
        }
        return files;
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
        try {
            AtomicFile.write(terminal.resolve(name), content.getBytes(UTF_8));
            return true;
        } catch (IOException e) {
            terminal.say("cannot write " + Failures.describe(name, e));
            return false;
        }
    }
}
