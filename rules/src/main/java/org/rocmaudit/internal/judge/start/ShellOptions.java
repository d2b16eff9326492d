package org.rocmaudit.internal.judge.start;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.model.facts.FileTree;

/** The options of one shell, whether its arguments, a #! line or set gives them. */
final class ShellOptions {
    /** Debian's dash has it from 0.5.12-7 on, and so has every later release. */
    private static final String DASH_WITH_PIPEFAIL =
            "0\\.5\\.(12-([7-9]|\\d\\d)|1[3-9]|[2-9]\\d).*|(0\\.[6-9]|[1-9]).*";

    private final boolean mayBeDash;
    private final Optional<String> dashVersion;
    private boolean stopsAtUnset;

    ShellOptions(EntryPoint shell, FileTree tree) {
        mayBeDash = !shell.file().name().matches("bash|busybox");
        dashVersion = tree.text("/var/lib/dpkg/status").or(() -> tree.text("/var/lib/dpkg/status.d/dash")).stream()
                .filter(status -> shell.file().name().equals("dash"))
                .flatMap(status -> Stream.of(status.split("\n\n")))
                .filter(stanza -> stanza.startsWith("Package: dash\n"))
                .flatMap(String::lines)
                .filter(line -> line.startsWith("Version: "))
                .map(line -> line.substring("Version: ".length()))
                .findFirst();
    }

    /** Applies the leading options that do not bear on what is started, and returns the other words. */
    List<String> read(List<String> words) throws StartFailure, NotPlain {
        int next = 0;
        while (next < words.size() && words.get(next).matches("[-+](?=.)[euxvEc]*+o?[euxvEc]*")) {
            String letters = words.get(next++);
            String name = letters.contains("o") && next < words.size() ? words.get(next++) : "";
            if (name.equals("pipefail")) {
                requirePipefail();
            } else if (letters.contains("o") && !name.matches("errexit|nounset|xtrace|verbose|errtrace")) {
                throw new NotPlain();
            }
            if (mayBeDash && (letters.contains("E") || name.equals("errtrace"))) {
                throw new NotPlain();
            }
            if (letters.contains("u") || name.equals("nounset")) {
                stopsAtUnset = letters.startsWith("-");
            }
        }
        return words.subList(next, words.size());
    }

    private void requirePipefail() throws StartFailure, NotPlain {
        if (mayBeDash && !dashVersion.orElseThrow(NotPlain::new).matches(DASH_WITH_PIPEFAIL)) {
            throw new StartFailure(
                    "its command gives -o pipefail to dash " + dashVersion.orElseThrow() + ", which exits at it",
                    "use bash, or drop the option");
        }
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
    void readAll(List<String> words) throws StartFailure, NotPlain {
        if (!read(words).isEmpty() || takesText(words)) {
            throw new NotPlain();
        }
    }
}
