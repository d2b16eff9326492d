package org.rocmaudit.internal.check.triage;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/**
 * One override in lintian's syntax: {@code [[PACKAGE] [[ARCHITECTURES]] [TYPE]:] RULE [PATTERN] [TARGET...]}.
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
    /** The groups are the package, the architectures, the type and the rest of the line. */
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
            boolean isComment = line.startsWith("#");
            if (line.isEmpty() || (isComment && afterOverride)) {
                comment.clear();
            }
            afterOverride = !line.isEmpty() && !isComment;
            if (isComment) {
                comment.add(line.substring(1).strip());
            } else if (!line.isEmpty()) {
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
        String context = space < 0 ? "" : rest.substring(space + 1);
        // Overrides written for release 0.1.0 must still match, though those messages can begin with other words too.
        context = context.replaceFirst("^(?:nothing serves|ships GPU code)(?= the expected | but has no )", "*");
        return new OverrideLine(place, packageName, architectures, rule, context, reason, whyUnusable(rule));
    }

    private static @Nullable String whyUnusable(String rule) {
        if (RuleIds.meansUnproved(rule)) {
            return (rule.equals(RuleIds.UNREADABLE_FILE) ? "unread" : "unproved") + " input cannot be overridden";
        }
        return Rules.find(rule).isPresent() ? null : Rules.unknown(rule).getMessage();
    }

    /** The same override, limited to one package unless it names one itself. */
    public OverrideLine scopedTo(String name) {
        return new OverrideLine(
                place, requireNonNullElse(packageName, name), architectures, rule, context, reason, fault);
    }

    boolean concerns(String name, String architecture) {
        // An empty list counts as negated, so it excludes nothing.
        boolean negated = architectures.stream().allMatch(each -> each.startsWith("!"));
        boolean listed = architectures.stream()
                .map(each -> each.replace("!", "").replace("linux-", "").replace("any-", ""))
                .anyMatch(each -> each.equals("any") || each.equals(architecture));
        return (packageName == null || packageName.equals(name)) && listed != negated;
    }

    /**
     * Whether this override accepts {@code single}, which is {@code whole} cut down to one target. The context is a
     * pattern for the finding's path, message or whole line. Targets that it names outside a path limit it.
     */
    boolean covers(Finding single, Finding whole, TargetTable table) {
        if (fault != null || !rule.equals(single.rule())) {
            return false;
        }
        List<GpuTarget> named = Words.split(context, "*(),").stream()
                .flatMap(word -> GpuTarget.parse(word).stream())
                .filter(target -> table.knows(target) || whole.targets().contains(target))
                .toList();
        if (named.isEmpty() || single.targets().isEmpty() || matchesPath(context, single.path())) {
            // A pattern such as *gfx94* tells the targets apart without naming one.
            return matches(context, single)
                    || (matches(context, whole)
                            && whole.splitByTarget().stream().noneMatch(each -> matches(context, each)));
        }
        // In "gfx11-generic (gfx1103)" only the GPUs in parentheses are meant.
        boolean isNamed = named.stream()
                .filter(target -> !(target.isGeneric() && context.contains(target + " (")))
                .flatMap(target -> Stream.concat(Stream.of(target), table.gpusOf(target).stream()))
                .anyMatch(single.targets().get(0)::matches);
        return isNamed
                && (matches(contextWithoutTrailingTargets(), whole)
                        || Stream.of(whole, single, whole.forTargets(named)).anyMatch(each -> matches(context, each)));
    }

    private String contextWithoutTrailingTargets() {
        List<String> words = Words.split(context, ",");
        while (!words.isEmpty() && GpuTarget.parse(words.get(words.size() - 1)).isPresent()) {
            words.remove(words.size() - 1);
        }
        return Words.spaced(words);
    }

    private static boolean matches(String pattern, Finding finding) {
        return pattern.isEmpty()
                || matchesPath(pattern, finding.path())
                || matchesLine(pattern, finding.path(), finding.message())
                || matchesLine(pattern, finding.path(), FormerWording.of(finding.rule(), finding.message()));
    }

    private static boolean matchesLine(String pattern, @Nullable String path, String message) {
        String line = Finding.context(path, message);
        return pattern.equals(line)
                || glob(pattern).matches(line)
                || glob(pattern).matches(message);
    }

    private static boolean matchesPath(String pattern, @Nullable String path) {
        return path != null && (glob(pattern).matches(path) || glob(pattern).matches(path.substring(1)));
    }

    /** lintian puts a path in brackets. */
    private static Glob glob(String pattern) {
        boolean bracketed = pattern.startsWith("[") && pattern.endsWith("]");
        return new Glob(bracketed ? pattern.substring(1, pattern.length() - 1) : pattern);
    }
}
