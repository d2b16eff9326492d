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
 * The links that a postinst makes with update-alternatives and ln -s. The script is read, never run. Only variables
 * that are set by a plain assignment or a {@code for} list are expanded.
 *
 * @param understood false if a call of update-alternatives has an argument that could not be worked out
 */
public record PostinstLinks(List<Entry> links, boolean understood) {
    private static final String UPDATE_ALTERNATIVES = "update-alternatives";

    /** "ln OPTIONS TARGET /LINK", without variables. The three groups are the options, the target and the link. */
    private static final Pattern LN = Pattern.compile(
            "(?:^|(?:&&|\\|\\||then|else|do) +)ln((?: +-[a-zA-Z-]+)+) +([^\\s$`]+) +(/[^\\s$`]+)(?:$| +[|&2>])");

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{?(\\w+)\\}?");
    private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)=(.*)");

    /** A branch of a case statement such as "abort-upgrade) ... ;;", which a normal installation does not run. */
    private static final Pattern ABORT_BRANCH =
            Pattern.compile("(?ms)^[ \\t]*(?![^)\\n]*configure)abort-[\\w| -]*\\).*?;;");

    private static final int MAX_EXPANSIONS = 256;
    private static final int MAX_COMMAND_LENGTH = 1 << 16;

    /** Returns the script if it may make links. Any other need not be kept in memory, and gives an empty text. */
    static String keepIfRelevant(String postinst) {
        return postinst.contains(UPDATE_ALTERNATIVES) || postinst.contains("ln -") ? postinst : "";
    }

    public static PostinstLinks of(String postinst) {
        Map<String, List<String>> variables = new HashMap<>(Map.of("DPKG_ROOT", List.of("")));
        List<Entry> links = new ArrayList<>();
        boolean understood = true;
        String script =
                ABORT_BRANCH.matcher(postinst).replaceAll("").replace("\r", "").replace("\\\n", " ");
        for (String statement : script.split("[\n;]", -1)) {
            String command = statement.replace("\"", "").replace("'", "").strip();
            List<String> words = Words.split(command);
            Matcher assignment = ASSIGNMENT.matcher(command);
            if (command.startsWith("#") || command.startsWith("echo ")) {
                continue;
            }
            if (command.contains("ln -")) {
                expand(command, variables).forEach(expanded -> addLinkOfLn(expanded, links));
            } else if (command.contains("--install") && postinst.contains(UPDATE_ALTERNATIVES)) {
                for (String expanded : expand(command, variables)) {
                    understood &= addAlternatives(Words.split(expanded), links);
                }
            } else if (assignment.matches()) {
                variables.put(assignment.group(1), expand(assignment.group(2), variables));
            } else if (isForLoop(words)) {
                List<String> lists = expand(String.join(" ", words.subList(3, words.size())), variables);
                variables.put(words.get(1), Words.split(String.join(" ", lists)));
            }
        }
        return new PostinstLinks(links, understood);
    }

    private static boolean isForLoop(List<String> words) {
        return words.size() > 3 && words.get(0).equals("for") && words.get(2).equals("in");
    }

    /** Returns one text for each combination of values, as a loop variable has several. Unknown variables stay. */
    private static List<String> expand(String text, Map<String, List<String>> variables) {
        List<String> results = List.of(text);
        List<String> names = VARIABLE.matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
        for (String name : names) {
            List<String> values = variables.getOrDefault(name, List.of());
            Pattern use = Pattern.compile("\\$\\{" + name + "\\}|\\$" + name + "\\b");
            List<String> next = new ArrayList<>();
            for (String result : results) {
                long uses = use.matcher(result).results().count();
                for (String value : values) {
                    if (next.size() < MAX_EXPANSIONS && result.length() + uses * value.length() < MAX_COMMAND_LENGTH) {
                        next.add(use.matcher(result).replaceAll(Matcher.quoteReplacement(value)));
                    }
                }
            }
            results = next.isEmpty() ? results : next;
        }
        return results;
    }

    private static void addLinkOfLn(String command, List<Entry> links) {
        Matcher ln = LN.matcher(command);
        if (ln.find() && ln.group(1).matches(".*( -[a-zA-Z]*s|--symbolic).*")) {
            String target = ln.group(2);
            String link = ln.group(3);
            // The last argument may be a directory to put the link in, as in "ln -s /opt/x/libx.so.1 /usr/lib".
            boolean isDirectory = link.endsWith("/") || (target.contains(".so") && !link.contains(".so"));
            String path = isDirectory ? PosixPath.join(link, PosixPath.name(target)) : link;
            links.add(Entry.symlink(PosixPath.clean(path), target));
        }
    }

    /**
     * "--install LINK NAME PATH" makes LINK -> /etc/alternatives/NAME -> PATH, and so does "--slave". Returns false if
     * an argument holds a variable or a command.
     */
    private static boolean addAlternatives(List<String> words, List<Entry> links) {
        boolean understood = true;
        for (int i = 0; i + 3 < words.size(); i++) {
            if (words.get(i).equals("--install") || words.get(i).equals("--slave")) {
                List<String> arguments = words.subList(i + 1, i + 4);
                if (arguments.stream().anyMatch(word -> word.contains("$") || word.contains("`"))) {
                    understood = false;
                } else {
                    String alternative = PosixPath.clean("/etc/alternatives/" + arguments.get(1));
                    links.add(Entry.symlink(PosixPath.clean(arguments.get(0)), alternative));
                    links.add(Entry.symlink(alternative, arguments.get(2)));
                }
            }
        }
        return understood;
    }
}
