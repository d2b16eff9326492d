package org.rocmaudit.internal.judge.start;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;

/** Answers from launchers.txt what a program does with its arguments. */
final class Launchers {
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("launchers.txt"));

    /** The lists of names in launchers.txt. */
    enum Group {
        SHELL,
        PYTHON,
        MANAGER,
        INTERPRETER,
        IDLE,
        HARMLESS,
        BUILTIN;

        boolean includes(String name) {
            return ROWS.stream()
                    .filter(row -> row.first().equalsIgnoreCase(name()))
                    .flatMap(row -> row.from(1).stream())
                    .anyMatch(name::matches);
        }
    }

    /**
     * What a launcher is told to do.
     *
     * @param user empty if the user stays the same
     */
    record Request(List<String> command, Map<String, String> variables, String user) {}

    private Launchers() {}

    /** The options and operands that a launcher takes; empty for any other program. */
    static Optional<List<String>> syntaxOf(String name) {
        return ROWS.stream()
                .filter(row -> row.first().equals("launcher")
                        && name.matches(row.words().get(1)))
                .map(row -> row.from(2))
                .findFirst();
    }

    static Request parse(List<String> syntax, List<String> arguments) throws NotPlain {
        Deque<String> rest = new ArrayDeque<>(arguments);
        while (!rest.isEmpty() && rest.element().startsWith("-")) {
            String option = rest.remove();
            if (option.equals("--")) {
                break;
            } else if (syntax.contains(option + "=")) {
                rest.poll();
            } else if (!syntax.contains(option) && !hasValueAttached(option, syntax)) {
                throw new NotPlain();
            }
        }
        List<String> options = arguments.subList(0, arguments.size() - rest.size());
        boolean takesLaterOptions = syntax.contains("PERMUTES") && !options.contains("--");
        if ((syntax.contains("OPTION") && options.stream().allMatch("--"::equals))
                || (takesLaterOptions && rest.stream().anyMatch(word -> word.startsWith("-")))) {
            throw new NotPlain();
        }
        Map<String, String> variables = new HashMap<>();
        while (syntax.contains("NAME=VALUE")
                && !rest.isEmpty()
                && rest.element().contains("=")) {
            String[] setting = rest.remove().split("=", 2);
            variables.put(setting[0], setting[1]);
        }
        String user = syntax.contains("USER") && !rest.isEmpty() ? rest.remove() : "";
        if (syntax.contains("OPERAND")) {
            rest.poll();
        }
        // Some launchers take options after an operand too.
        if (!rest.isEmpty() && rest.element().startsWith("-")) {
            throw new NotPlain();
        }
        return new Request(List.copyOf(rest), variables, user);
    }

    /** Such as -oL or --output=L. */
    private static boolean hasValueAttached(String option, List<String> syntax) {
        return syntax.stream()
                .filter(known -> known.endsWith("="))
                .anyMatch(known -> option.startsWith(known.startsWith("--") ? known : known.substring(0, 2)));
    }
}
