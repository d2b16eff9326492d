package org.rocmaudit.internal.model.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Writes a command so that it can be pasted into a POSIX shell. */
public final class ShellWords {
    /** A tilde, as in the version 1.0~rc1, is plain except where bash expands it: first, or after "=" or ":". */
    private static final Pattern PLAIN_WORD = Pattern.compile("(?!~|.*[=:]~)[\\w@%+=:,./~-]+");

    private ShellWords() {}

    /** Joins the words with spaces, and quotes only those that need it. */
    public static String join(List<String> words) {
        return words.stream().map(ShellWords::quote).collect(joining(" "));
    }

    private static String quote(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
