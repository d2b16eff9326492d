package org.rocmaudit.internal.judge.start;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/** Cuts a shell script into simple commands, and expands their words. It gives up at any other syntax. */
final class ShellReader {
    // While a word is expanded, these mark where it splits into fields, and a field that stays even if it is empty.
    private static final String SPLIT = "\1";
    private static final String QUOTED = "\2";

    /** Bounds the work for a script that doubles a variable or its arguments again and again. */
    private static final int LONGEST_COMMAND = 65_536;

    private static final Pattern BLANKS = Pattern.compile("(?:[ \t]|\\\\\n)*+(?:#[^\n]*)?");
    private static final Pattern BLANK_LINES = Pattern.compile("(?:[ \t\n]|\\\\\n|#[^\n]*)*+");
    private static final Pattern END_OF_COMMAND =
            Pattern.compile("&&|(?:\\|\\| *(?:true|:)(?: +#[^\n]*| *))?(?:[;\n]|\\z)");
    private static final Pattern ONLY_ON_SUCCESS = Pattern.compile("&&[^;|\n]*\\s*\\z");
    private static final Pattern REDIRECTION = Pattern.compile("[0-9]?(?:>>|[<>]&?)[ \t]*");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)=");
    private static final Pattern ALL_ARGUMENTS = Pattern.compile("\"\\$(?:@|\\{@})\"");
    private static final Pattern HOME = Pattern.compile("~(?=[/:\\s;&|<>]|\\z)");
    private static final Pattern SINGLE_QUOTED = Pattern.compile("'([^']*)'");
    private static final Pattern VARIABLE = Pattern.compile("\\$([A-Za-z_]\\w*|[0-9@*])|\\$\\{(\\w+|[@*])}");
    private static final Pattern VARIABLE_WITH_CHOICE = Pattern.compile("\\$\\{(\\w+)(:?)([-+])");
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\((?:[^()]++|\\([^()]*+\\))*+\\)|\\$\\{0%/\\*}");

    private final String text;
    private final List<String> arguments;
    private final Function<String, Optional<String>> variables;
    private final Map<String, String> assignedHere = new HashMap<>();
    private int position;

    /**
     * A simple command, with the assignments before it.
     *
     * @param isVital whether all that follows it runs only if it succeeds
     */
    record Statement(Map<String, String> assignments, List<String> words, boolean isVital) {}

    /** {@code variables} also answers for $0, $1 and so on, and for a command substitution, by its text without quotes. */
    ShellReader(String text, List<String> arguments, Function<String, Optional<String>> variables) {
        this.text = text;
        this.arguments = arguments;
        this.variables = variables;
    }

    boolean hasNext() {
        take(BLANK_LINES);
        return position < text.length();
    }

    String rest() {
        return text.substring(position);
    }

    Statement next() throws NotPlain {
        for (Matcher name = take(ASSIGNMENT); name != null; name = take(ASSIGNMENT)) {
            assignedHere.put(name.group(1), value());
            take(BLANKS);
        }
        // The words of a command do not see the assignments before it.
        Map<String, String> assignments = Map.copyOf(assignedHere);
        assignedHere.clear();
        List<String> words = new ArrayList<>();
        while (peek(END_OF_COMMAND) == null) {
            if (take(REDIRECTION) != null) {
                boolean isDevice = word(true).replace(QUOTED, "").matches("[0-9]|/dev/.*|/proc/.*");
                // The text may become a file that a later command needs.
                if (!isDevice && (words.contains("echo") || words.contains("printf"))) {
                    throw new NotPlain();
                }
            } else if (words.indexOf("export") == 0 && peek(ASSIGNMENT) != null) {
                words.add(value());
            } else {
                Words.fields(word(true), SPLIT.charAt(0)).stream()
                        .filter(field -> !field.isEmpty())
                        .forEach(field -> words.add(field.replace(QUOTED, "")));
            }
            requireShort(words.size());
            take(BLANKS);
        }
        boolean isVital = peek(ONLY_ON_SUCCESS) != null;
        take(END_OF_COMMAND);
        return new Statement(assignments, words, isVital);
    }

    private String value() throws NotPlain {
        return isAtEndOfWord() ? "" : word(false).replace(QUOTED, "").replace(SPLIT, " ");
    }

    private boolean isAtEndOfWord() {
        return position == text.length() || " \t\n;&|<>()".indexOf(text.charAt(position)) >= 0;
    }

    private String word(boolean splits) throws NotPlain {
        if (isAtEndOfWord()) {
            throw new NotPlain();
        }
        StringBuilder word = new StringBuilder();
        while (!isAtEndOfWord()) {
            // In an assignment, a tilde also counts after the name and after each colon.
            boolean isHome =
                    peek(HOME) != null && word.toString().matches(splits ? "" : "|\\w+=|.*:") && take(HOME) != null;
            word.append(isHome ? QUOTED + valueOf("HOME").orElse(ProcessState.UNKNOWN) : partOfWord(splits));
            requireShort(word.length());
        }
        return word.toString();
    }

    private String partOfWord(boolean splits) throws NotPlain {
        if (take(ALL_ARGUMENTS) != null) {
            return arguments.stream().map(argument -> QUOTED + argument).collect(Collectors.joining(SPLIT));
        }
        Matcher literal = take(SINGLE_QUOTED);
        if (literal != null) {
            return QUOTED + literal.group(1);
        }
        if (text.startsWith("$", position)) {
            return splits
                    ? expansion().replaceAll("[ \t\n]", SPLIT).replaceAll("[*?\\[]", ProcessState.UNKNOWN)
                    : expansion();
        }
        char next = nextCharacter();
        return switch (next) {
            case '"' -> QUOTED + upTo('"');
            case '\\' -> escaped();
            case '\'' -> throw new NotPlain();
            case '~' -> ProcessState.UNKNOWN;
            case '*', '?', '[', '{' -> splits ? ProcessState.UNKNOWN : String.valueOf(next);
            default -> String.valueOf(next);
        };
    }

    /** The rest of a string in double quotes, or of the word in ${NAME:-word}. */
    private String upTo(char end) throws NotPlain {
        StringBuilder content = new StringBuilder();
        while (!text.startsWith(String.valueOf(end), position)) {
            if (text.startsWith("$", position)) {
                content.append(expansion());
            } else {
                char next = nextCharacter();
                if (end == '}' && (next == '"' || next == '\'')) {
                    throw new NotPlain();
                }
                boolean escapes =
                        next == '\\' && position < text.length() && "$\"\\\n".indexOf(text.charAt(position)) >= 0;
                content.append(escapes ? escaped() : String.valueOf(next));
            }
            requireShort(content.length());
        }
        position++;
        return content.toString();
    }

    private String expansion() throws NotPlain {
        Matcher plain = take(VARIABLE);
        if (plain != null) {
            return valueOf(requireNonNullElse(plain.group(1), plain.group(2))).orElse(ProcessState.UNKNOWN);
        }
        Matcher choice = take(VARIABLE_WITH_CHOICE);
        if (choice != null) {
            String word = upTo('}');
            boolean emptyCounts = choice.group(2).isEmpty();
            Optional<String> value = valueOf(choice.group(1)).filter(set -> emptyCounts || !set.isEmpty());
            return choice.group(3).equals("-")
                    ? value.orElse(word)
                    : value.map(set -> word).orElse("");
        }
        Matcher substitution = take(SUBSTITUTION);
        if (substitution == null) {
            throw new NotPlain();
        }
        return variables.apply(substitution.group().replace("\"", "")).orElseThrow(NotPlain::new);
    }

    private Optional<String> valueOf(String name) {
        return Optional.ofNullable(assignedHere.get(name)).or(() -> variables.apply(name));
    }

    private String escaped() throws NotPlain {
        char next = nextCharacter();
        return next == '\n' ? "" : String.valueOf(next);
    }

    private char nextCharacter() throws NotPlain {
        if (position == text.length() || "`\r".indexOf(text.charAt(position)) >= 0) {
            throw new NotPlain();
        }
        return text.charAt(position++);
    }

    private static void requireShort(int length) throws NotPlain {
        if (length > LONGEST_COMMAND) {
            throw new NotPlain();
        }
    }

    private @Nullable Matcher peek(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        return matcher.lookingAt() ? matcher : null;
    }

    private @Nullable Matcher take(Pattern pattern) {
        Matcher matcher = peek(pattern);
        if (matcher != null) {
            position = matcher.end();
        }
        return matcher;
    }
}
