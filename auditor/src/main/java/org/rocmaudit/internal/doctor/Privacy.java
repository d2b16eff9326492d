package org.rocmaudit.internal.doctor;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/** Takes out of paths what names the user or the machine. What it puts in means the same to a shell. */
public final class Privacy {
    private static final Pattern WORD_WITH_SLASH = Pattern.compile("[^\\s/]*/\\S*");

    private final Map<Pattern, String> replacements = new LinkedHashMap<>();

    /** Each list may have several spellings, such as those of this machine and of the one under --root. */
    public Privacy(List<String> homes, List<String> users, List<String> hosts) {
        for (String home : homes) {
            if (home.startsWith("/") && !PosixPath.clean(home).equals("/")) {
                replacements.put(
                        Pattern.compile("(?<![\\w.~/-])" + Pattern.quote(PosixPath.clean(home)) + "(?![\\w.-])"), "~");
            }
        }
        hosts.forEach(host -> hide(host, "${HOSTNAME}"));
        hosts.forEach(host -> hide(Words.fields(host, '.').get(0), "${HOSTNAME}"));
        users.stream().filter(user -> !user.equals("root")).forEach(user -> hide(user, "${USER}"));
        replacements.put(Pattern.compile("(?<=/home/)[\\w.-]+"), "${USER}");
    }

    private void hide(String name, String replacement) {
        if (!name.isBlank()) {
            replacements.put(
                    Pattern.compile("(?<![\\p{Alnum}{])" + Pattern.quote(name) + "(?![\\p{Alnum}}])"), replacement);
        }
    }

    /** Other words stay, since a user may be called "torch" or "gpu". */
    public String of(String text) {
        String shown = text;
        for (Map.Entry<Pattern, String> rule : replacements.entrySet()) {
            // A home directory may have spaces in it, and so is sought in the whole text.
            shown = rule.getValue().equals("~")
                    ? replace(rule, shown)
                    : WORD_WITH_SLASH.matcher(shown).replaceAll(word -> inWord(rule, word));
        }
        return shown;
    }

    private static String inWord(Map.Entry<Pattern, String> rule, MatchResult word) {
        return Matcher.quoteReplacement(word.group().startsWith("https:") ? word.group() : replace(rule, word.group()));
    }

    private static String replace(Map.Entry<Pattern, String> rule, String text) {
        return rule.getKey().matcher(text).replaceAll(Matcher.quoteReplacement(rule.getValue()));
    }
}
