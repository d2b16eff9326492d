package org.rocmaudit.internal.output;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.support.Json;

/**
 * One value of {@code --format} and {@code --output}. Each command has a list of its formats, from which its options,
 * help, man page and completion are made. To add a format, define it as a constant and put that into such a list.
 *
 * @param <R> the kind of report that the format renders
 */
public sealed interface Format<R> {
    /** In lower case, as in "junit". */
    String name();

    /**
     * A format that is one text, which goes to standard output or to a file.
     *
     * @param recogniser tells from the first 4096 bytes of a file whether any release wrote it in this format. Such a
     *     file may be replaced where others are protected, so the test must not fit a user's own notes.
     */
    record Document<R>(String name, BiFunction<R, View, String> renderer, Predicate<String> recogniser)
            implements Format<R> {
        /** For a command without {@code --output}, whose files never have to be recognised. */
        public Document(String name, BiFunction<R, View, String> renderer) {
            this(name, renderer, beginsWith());
        }

        public String render(R report, View view) {
            return renderer.apply(report, view);
        }
    }

    /** A format that is a directory of files. It protects the other files in that directory itself. */
    non-sealed interface Directory<R> extends Format<R> {
        /** Completes the sentence "NAME=DIR ..." in the help. */
        String purpose();

        /** The files that the next run reads. The first cannot be made anew, and shows that the directory is in use. */
        List<Path> keyFiles(Path directory);

        /** Throws a UsageException if {@link #write} would fail. {@code shown} names the directory in messages. */
        void validate(Path directory, String shown);

        void write(R report, Path directory, String shown, Consumer<String> notices) throws IOException;
    }

    /** The formats of a command that has only text and JSON. */
    static <R> List<Format<R>> textAndJson(BiFunction<R, View, String> text) {
        return List.of(new Document<>("text", text), json());
    }

    /** JSON that begins with the key "schema", followed by one of these keys. */
    static <R> Document<R> json(String... secondKeys) {
        return new Document<>(
                "json",
                (report, view) -> Json.pretty(report),
                beginsWith("\\{\n  \"schema\": [0-9]+,\n  \"(" + String.join("|", secondKeys) + ")\": "));
    }

    /**
     * Recognises a file by one of these regular expressions. They are compiled on use, as most runs need none.
     * Only "\n" ends a line: Java would also take 0x85 for a line end, which is a part of many letters in UTF-8.
     */
    static Predicate<String> beginsWith(String... patterns) {
        return opening -> Stream.of(patterns)
                .anyMatch(pattern -> Pattern.compile(pattern, Pattern.UNIX_LINES)
                        .matcher(opening)
                        .lookingAt());
    }
}
