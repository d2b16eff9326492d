package org.rocmaudit.internal.judge.start;

import java.util.List;
import org.rocmaudit.internal.judge.load.EntryPoint;

/** The options of one shell, whether its arguments, a #! line or set gives them. */
final class ShellOptions {
    /** dash exits at these, other than at pipefail from Debian's 0.5.12-7 on. */
    private static final String NOT_IN_DASH = "pipefail|errtrace";

    private final boolean mayBeDash;
    private boolean stopsAtUnset;

    ShellOptions(EntryPoint shell) {
        mayBeDash = !shell.file().name().matches("bash|busybox");
    }

    /** Applies the leading options that do not bear on what is started, and returns the other words. */
    List<String> read(List<String> words) throws NotPlain {
        int next = 0;
        while (next < words.size() && words.get(next).matches("[-+](?=.)[euxvEc]*+o?[euxvEc]*")) {
            String letters = words.get(next++);
            String name = letters.contains("o") && next < words.size() ? words.get(next++) : "";
            if (letters.contains("o")
                    && !name.matches("errexit|nounset|xtrace|verbose")
                    && (mayBeDash || !name.matches(NOT_IN_DASH))) {
                throw new NotPlain();
            }
            if (letters.contains("u") || name.equals("nounset")) {
                stopsAtUnset = letters.startsWith("-");
            }
        }
        return words.subList(next, words.size());
    }

    /** Whether the shell exits at a variable that is not set. */
    boolean stopsAtUnset() {
        return stopsAtUnset;
    }

    /** Whether one of these options is -c, which makes the first operand the script's text. */
    static boolean takesText(List<String> options) {
        return options.stream().anyMatch(option -> option.matches("[-+].*c.*"));
    }

    /** For set and a #! line, where -c or any other word has an effect that is not followed. */
    void readAll(List<String> words) throws NotPlain {
        if (!read(words).isEmpty() || takesText(words)) {
            throw new NotPlain();
        }
    }
}
