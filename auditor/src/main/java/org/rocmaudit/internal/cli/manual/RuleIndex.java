package org.rocmaudit.internal.cli.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.model.text.Words;

/** Makes docs/rules.md from the rules and their pages. */
public final class RuleIndex {
    private static final String HEAD = """
            <!-- Generated from the rules' pages; development.md says how. -->
            # Rules

            Every finding comes from one of these rules. `rocm-audit explain RULE` prints a rule's page, which says what breaks, how
            to mend it, where the rule applies and what it rests on. A fault that several files share is shown once, with its places.
            Findings with one cause, such as a stale package that many others depend on, are shown together.

            | Rule | Severity | When |
            |---|---|---|
            """;

    private RuleIndex() {}

    /** The argument is the file to write. */
    public static void main(String[] args) throws IOException {
        Files.writeString(Path.of(args[0]), render());
    }

    public static String render() {
        return Rules.all().stream()
                .map(rule -> "| [`" + rule.id() + "`](../rules/src/main/resources/org/rocmaudit/rules/" + rule.id()
                        + ".md) | " + Words.label(rule.severity()) + " | " + rule.summary() + " |\n")
                .collect(Collectors.joining("", HEAD, ""));
    }
}
