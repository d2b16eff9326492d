package org.rocmaudit.internal.check.triage;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rule;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.text.Glob;
import org.rocmaudit.internal.text.Spelling;
import org.rocmaudit.internal.text.Words;

/**
 * One override in lintian's syntax: {@code [[PACKAGE] [[ARCHITECTURES]] [TYPE]:] RULE [CONTEXT]}.
 *
 * @param place its file and line number
 * @param fault why it cannot be used
 */
public record OverrideLine(
        String place,
        @Nullable String packageName,
        List<String> architectures,
        String rule,
        String context,
        String reason,
        @Nullable String fault) {
    private static final Pattern SCOPE =
            Pattern.compile("(?:([^\\s:\\[]++) ?)?(?:\\[([^\\]]*+)\\] ?)?(?:(binary|source|udeb) ?)?: ?(.*)");

    /** The comment lines directly above an override are its reason; they carry on to the next blank line. */
    public static List<OverrideLine> parse(String fileName, String text) {
        List<OverrideLine> lines = new ArrayList<>();
        List<String> comment = new ArrayList<>();
        boolean afterOverride = false;
        int number = 0;
        for (String raw : text.lines().toList()) {
            number++;
            String line = String.join(" ", Words.split(raw));
            if (line.isEmpty() || (line.startsWith("#") && afterOverride)) {
                comment.clear();
            }
            afterOverride = !line.isEmpty() && !line.startsWith("#");
            if (line.startsWith("#")) {
                comment.add(line.substring(1).strip());
            } else if (afterOverride) {
                int trailing = line.indexOf(" # ");
                String reason = String.join(" ", comment) + (trailing < 0 ? "" : line.substring(trailing + 2));
                lines.add(parseLine(
                        fileName + ":" + number, trailing < 0 ? line : line.substring(0, trailing), reason.strip()));
            }
        }
        return lines;
    }

    private static OverrideLine parseLine(String place, String line, String reason) {
        Matcher scope = SCOPE.matcher(line);
        String packageName = null;
        List<String> architectures = List.of();
        String rest = line;
        if (Rules.find(Words.split(line).get(0)).isEmpty() && scope.matches()) {
            packageName = "binary".equals(scope.group(1)) || "udeb".equals(scope.group(1)) ? null : scope.group(1);
            architectures = Words.split(requireNonNullElse(scope.group(2), ""));
            rest = scope.group(4);
        }
        int space = rest.indexOf(' ');
        String rule = space < 0 ? rest : rest.substring(0, space);
        String fault = null;
        if (Rules.leavesUnproved(rule)) {
            fault = (rule.equals(Rules.UNREADABLE_FILE) ? "unread" : "unproved") + " input cannot be overridden";
        } else if (Rules.find(rule).isEmpty()) {
            fault = Spelling.unknown(
                            "rule", rule, Rules.all().stream().map(Rule::id).toList())
                    .getMessage();
        }
        return new OverrideLine(
                place, packageName, architectures, rule, space < 0 ? "" : rest.substring(space + 1), reason, fault);
    }

    /** The same override, limited to one package unless it names one itself. */
    public OverrideLine scopedTo(String name) {
        return new OverrideLine(
                place, requireNonNullElse(packageName, name), architectures, rule, context, reason, fault);
    }

    boolean concerns(Subject subject) {
        String architecture = subject.control() == null ? "" : subject.control().architecture();
        boolean negated = architectures.stream().allMatch(each -> each.startsWith("!"));
        boolean listed = architectures.stream()
                .map(each -> each.replace("!", "").replace("linux-", "").replace("any-", ""))
                .anyMatch(each -> each.equals("any") || each.equals(architecture));
        return (packageName == null || packageName.equals(subject.name())) && listed != negated;
    }

    /** The context may be the whole rest of the finding's line, its message, or just its path, bare or in brackets. */
    boolean covers(Finding finding) {
        boolean sameRule = rule.equals(finding.rule());
        if (fault != null || (!sameRule && context.isEmpty())) {
            return false;
        }
        return (sameRule && matches(finding.path(), finding.message()))
                || FormerWording.of(finding).stream()
                        .anyMatch(former -> former.rule().equals(rule) && matches(finding.path(), former.message()));
    }

    private boolean matches(@Nullable String path, String message) {
        boolean pointer = context.startsWith("[") && context.endsWith("]");
        Glob glob = new Glob(pointer ? context.substring(1, context.length() - 1) : context);
        String line = Finding.context(path, message);
        return context.isEmpty()
                || context.equals(line)
                || glob.matches(line)
                || glob.matches(message)
                || (path != null && (glob.matches(path) || glob.matches(path.substring(1))));
    }
}
