package org.rocmaudit.internal.input.deb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/**
 * The links that a postinst makes with update-alternatives and ln -s. The script is read, never run: plain assignments and
 * {@code for} lists are followed.
 *
 * @param understood false where some alternative depends on more than that
 */
public record PostinstLinks(List<Entry> links, boolean understood) {
    private static final String COMMAND = "update-alternatives";
    private static final Pattern LN = Pattern.compile(
            "(?:^|(?:&&|\\|\\||then|else|do) +)ln((?: +-[a-zA-Z-]+)+) +([^\\s$`]+) +(/[^\\s$`]+)(?:$| +[|&2>])");

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{?(\\w+)\\}?");
    private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)=(.*)");
    private static final Pattern UNDOING = Pattern.compile("(?ms)^[ \\t]*(?![^)\\n]*configure)abort-[\\w| -]*\\).*?;;");
    private static final int MAX_EXPANSIONS = 256;
    private static final int MAX_COMMAND = 1 << 16;

    /** Any other script need not be kept. */
    static boolean mayBeMadeBy(String postinst) {
        return postinst.contains(COMMAND) || postinst.contains("ln -");
    }

    public static PostinstLinks of(String postinst) {
        Map<String, List<String>> variables = new HashMap<>(Map.of("DPKG_ROOT", List.of("")));
        List<Entry> links = new ArrayList<>();
        boolean understood = true;
        for (String statement : UNDOING.matcher(postinst)
                .replaceAll("")
                .replace("\r", "")
                .replace("\\\n", " ")
                .split("[\n;]", -1)) {
            String command = statement.replace("\"", "").replace("'", "").strip();
            List<String> words = Words.split(command);
            Matcher assignment = ASSIGNMENT.matcher(command);
            if (command.startsWith("#") || command.startsWith("echo ")) {
                continue;
            }
            if (command.contains("ln -")) {
                expand(command, variables).forEach(expanded -> addLink(LN.matcher(expanded), links));
            } else if (command.contains("--install") && postinst.contains(COMMAND)) {
                for (String expanded : expand(command, variables)) {
                    understood &= addLinks(Words.split(expanded), links);
                }
            } else if (assignment.matches()) {
                variables.put(assignment.group(1), expand(assignment.group(2), variables));
            } else if (words.size() > 3
                    && words.get(0).equals("for")
                    && words.get(2).equals("in")) {
                List<String> lists = expand(String.join(" ", words.subList(3, words.size())), variables);
                variables.put(words.get(1), Words.split(String.join(" ", lists)));
            }
        }
        return new PostinstLinks(links, understood);
    }

    /** One text for each combination of values. Unknown variables stay as they are. */
    private static List<String> expand(String text, Map<String, List<String>> variables) {
        List<String> results = List.of(text);
        for (String name : VARIABLE.matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList()) {
            List<String> values = variables.getOrDefault(name, List.of());
            Pattern use = Pattern.compile("\\$\\{" + name + "\\}|\\$" + name + "\\b");
            List<String> next = new ArrayList<>();
            for (String result : results) {
                long uses = use.matcher(result).results().count();
                values.stream()
                        .filter(value -> result.length() + uses * value.length() < MAX_COMMAND)
                        .limit(MAX_EXPANSIONS - next.size())
                        .forEach(value -> next.add(use.matcher(result).replaceAll(Matcher.quoteReplacement(value))));
            }
            results = next.isEmpty() ? results : next;
        }
        return results;
    }

    private static void addLink(Matcher ln, List<Entry> links) {
        if (ln.find() && ln.group(1).matches(".*( -[a-zA-Z]*s|--symbolic).*")) {
            String target = ln.group(2);
            boolean toDirectory = ln.group(3).endsWith("/")
                    || (target.contains(".so") && !ln.group(3).contains(".so"));
            links.add(Entry.symlink(
                    PosixPath.clean(toDirectory ? PosixPath.join(ln.group(3), PosixPath.name(target)) : ln.group(3)),
                    target));
        }
    }

    private static boolean addLinks(List<String> words, List<Entry> links) {
        boolean understood = true;
        for (int i = 0; i + 3 < words.size(); i++) {
            if (words.get(i).equals("--install") || words.get(i).equals("--slave")) {
                List<String> triple = words.subList(i + 1, i + 4);
                if (triple.stream().anyMatch(word -> word.contains("$") || word.contains("`"))) {
                    understood = false;
                } else {
                    String hop = PosixPath.clean("/etc/alternatives/" + triple.get(1));
                    links.add(Entry.symlink(PosixPath.clean(triple.get(0)), hop));
                    links.add(Entry.symlink(hop, triple.get(2)));
                }
            }
        }
        return understood;
    }
}
