package org.rocmaudit.internal.archive.bugs;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.check.rule.Rule;

/**
 * How a rule's findings are filed in Debian, as a line of the rule's page states it:
 *
 * <pre>**Debian bug:** serious, titled "PACKAGE cannot load LIBRARY".</pre>
 *
 * @param severity one of the bug tracker's, or {@link #NOT_DRAFTED}
 * @param predicate the title after PACKAGE, in which LIBRARY or FILE stands for the name that a finding is about
 * @param filedWith the rule whose findings of the same cause go into the same bug; usually this rule itself
 */
record BugTemplate(String severity, String predicate, String filedWith) {
    static final String NOT_DRAFTED = "none";

    private static final Pattern LINE =
            Pattern.compile("\\*\\*Debian bug:\\*\\* (?:none is drafted|(\\w+), titled \"PACKAGE (.+)\"\\.)");
    private static final Pattern FILED_WITH = Pattern.compile("it is one bug with `(.+?)`");

    /** Empty if the rule's page has no such line. */
    static Optional<BugTemplate> of(Rule rule) {
        Matcher line = LINE.matcher(rule.page());
        if (!line.find()) {
            return Optional.empty();
        }
        Matcher other = FILED_WITH.matcher(rule.page());
        String filedWith = other.find() ? other.group(1) : rule.id();
        return Optional.of(
                line.group(1) == null
                        ? new BugTemplate(NOT_DRAFTED, "", filedWith)
                        : new BugTemplate(line.group(1), line.group(2), filedWith));
    }

    boolean namesAFile() {
        return predicate.matches(".*(LIBRARY|FILE).*");
    }

    String predicateAbout(String fileName) {
        return predicate.replaceAll(
                "LIBRARY|FILE", Matcher.quoteReplacement(fileName.isEmpty() ? "a library" : fileName));
    }
}
