package org.rocmaudit.internal.doctor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;

/** Takes out of a text what names the user or the machine. */
public final class Privacy {
    private static final Pattern WORD_WITH_SLASH = Pattern.compile("(?<!\\S)(?!https:)[^\\s/]*/\\S*");

    /** These tell nothing about anybody, and the paths that matter are made of them. */
    private static final List<String> COMMON_NAMES =
            Words.split("root rocm amd hip python torch conda venv usr opt lib bin dev");

    private final List<Pattern> homes = new ArrayList<>();
    private final Map<Pattern, String> names = new LinkedHashMap<>();

    /** Knows the names of the system at {@code root}, and those in each set of variables. */
    public Privacy(Path root, List<Map<String, String>> environments) {
        for (Map<String, String> variables : environments) {
            String home = PosixPath.clean(variables.getOrDefault("HOME", "/"));
            // Reports have real paths, and a home directory may lie behind a link.
            Stream.of(home, realPathOf(home))
                    .filter(path -> !path.equals("/"))
                    .forEach(
                            path -> homes.add(Pattern.compile("(?<![\\w.~/-])" + Pattern.quote(path) + "(?![\\w.-])")));
            hideHost(variables.getOrDefault("HOSTNAME", ""));
            Stream.of("USER", "LOGNAME").forEach(name -> hide(variables.getOrDefault(name, ""), "USER"));
        }
        Stream.of("/proc/sys/kernel/hostname", "/etc/hostname")
                .forEach(file -> hideHost(Host.textOf(Names.below(root, file)).strip()));
        hide(System.getProperty("user.name"), "USER");
        names.put(Pattern.compile("(?<=/home/)[\\w.-]+"), "USER");
    }

    private static String realPathOf(String path) {
        try {
            return Names.of(Names.path(path).toRealPath());
        } catch (IOException absent) {
            return path;
        }
    }

    private void hideHost(String name) {
        hide(name, "HOST");
        hide(Words.fields(name, '.').get(0), "HOST");
    }

    private void hide(String name, String placeholder) {
        if (!name.isBlank() && !COMMON_NAMES.contains(name)) {
            names.put(Pattern.compile("(?<!\\p{Alnum})" + Pattern.quote(name) + "(?!\\p{Alnum})"), placeholder);
        }
    }

    /** Names are replaced only in paths, since a user may be called "gpu". */
    public String of(String text) {
        return WORD_WITH_SLASH.matcher(withTilde(text)).replaceAll(word -> {
            String path = word.group();
            for (Map.Entry<Pattern, String> name : names.entrySet()) {
                path = name.getKey().matcher(path).replaceAll(name.getValue());
            }
            return Matcher.quoteReplacement(path);
        });
    }

    /** Empty if the command has a name in it, since it would not work with a placeholder. */
    Optional<String> ofCommand(String command) {
        return Optional.of(withTilde(command)).filter(of(command)::equals);
    }

    private String withTilde(String text) {
        String shown = text;
        for (Pattern home : homes) {
            shown = home.matcher(shown).replaceAll("~");
        }
        return shown;
    }
}
