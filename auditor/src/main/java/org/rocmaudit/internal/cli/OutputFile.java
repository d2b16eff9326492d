package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.HostFiles;

/** One {@code --output FORMAT=FILE}. For a format such as site, the file is a directory. */
record OutputFile<R>(Format<R> format, String name) {
    static <R> OutputFile<R> parse(String argument, List<Format<R>> formats) {
        int equals = argument.indexOf('=');
        if (equals < 1 || equals == argument.length() - 1) {
            throw new UsageException("--output needs FORMAT=FILE, found '" + argument + "'");
        }
        String formatName = argument.substring(0, equals);
        Format<R> format = Formats.find(formatName, formats)
                .orElseThrow(() -> Spelling.unknown("format", formatName, Formats.names(formats)));
        return new OutputFile<>(format, argument.substring(equals + 1));
    }

    /** The file that writing would replace, with links followed. For a directory, these are its key files. */
    List<Path> targets(Terminal terminal) throws IOException {
        Path target = AtomicFile.target(terminal.resolve(name));
        return format instanceof Format.Directory<R> directory ? directory.keyFiles(target) : List.of(target);
    }

    void requireWritable(Terminal terminal) throws IOException {
        Path target = AtomicFile.target(terminal.resolve(name));
        if (format instanceof Format.Directory<R> directory) {
            AtomicFile.requireWritableDirectory(target);
            directory.validate(terminal.resolve(name), name);
        } else if (!terminal.isOwnStream(target)) {
            AtomicFile.requireWritable(target);
        }
    }

    /** Whether writing would take the place of some content, and not only create a file or add to a stream. */
    boolean replacesContent(Terminal terminal) throws IOException {
        Path target = targets(terminal).get(0);
        return !AtomicFile.isStream(target)
                && !terminal.isOwnStream(target)
                && target.toFile().length() > 0;
    }

    /** A failure is reported and not thrown, so that the other outputs are still written. */
    void write(R report, View view, Terminal terminal, Exit exit) {
        Path path = terminal.resolve(name);
        try {
            if (format instanceof Format.Document<R> document) {
                writeFile(path, document.render(report, view).getBytes(UTF_8), terminal);
            } else if (format instanceof Format.Directory<R> directory) {
                directory.write(report, path, name, terminal::say);
            }
        } catch (IOException e) {
            terminal.say("cannot write " + Failures.describe(name, e));
            exit.note(Exit.Event.OUTPUT_NOT_WRITTEN);
        } catch (UsageException e) {
            terminal.say(String.valueOf(e.getMessage()));
            exit.note(Exit.Event.OUTPUT_NOT_WRITTEN);
        }
    }

    private void writeFile(Path path, byte[] content, Terminal terminal) throws IOException {
        if (HostFiles.wasRead(path) && !terminal.isOwnStream(path) && !AtomicFile.isStream(AtomicFile.target(path))) {
            throw OutputGuard.replacesInput("--output " + format.name() + "=" + name);
        }
        terminal.writeFile(path, content);
    }
}
