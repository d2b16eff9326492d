package org.rocmaudit.internal.check.triage;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.Words;

/**
 * One override in lintian's syntax: {@code [[PACKAGE] [[ARCHITECTURES]] [TYPE]:] RULE [CONTEXT] [TARGET...]}.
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
        if (RuleIds.meansUnproved(rule)) {
            fault = (rule.equals(RuleIds.UNREADABLE_FILE) ? "unread" : "unproved") + " input cannot be overridden";
        } else if (Rules.find(rule).isEmpty()) {
            fault = Spelling.unknown(
                            "rule", rule, Rules.all().stream().map(Rule::id).toList())
                    .getMessage();
        }
        // Release 0.1.0 used these openings for findings that now have others too.
        String context = space < 0
                ? ""
                : rest.substring(space + 1)
                        .replaceFirst("^(?:nothing serves|ships GPU code)(?= the expected | but has no )", "*");
        return new OverrideLine(place, packageName, architectures, rule, context, reason, fault);
    }

    /** The same override, limited to one package unless it names one itself. */
    public OverrideLine scopedTo(String name) {
        return new OverrideLine(
                place, requireNonNullElse(packageName, name), architectures, rule, context, reason, fault);
    }

    boolean concerns(Subject subject) {
        String architecture = subject.architecture();
        boolean negated = architectures.stream().allMatch(each -> each.startsWith("!"));
        boolean listed = architectures.stream()
                .map(each -> each.replace("!", "").replace("linux-", "").replace("any-", ""))
                .anyMatch(each -> each.equals("any") || each.equals(architecture));
        return (packageName == null || packageName.equals(subject.name())) && listed != negated;
    }

    /**
     * Whether it accepts one target of a finding. The context is a pattern for the finding's path, message or whole line,
     * and may end in targets. Unless it is about the path alone, it accepts only the targets that it names, if it names any.
     */
    boolean covers(Finding one, Finding whole, TargetTable table) {
        if (fault != null || !rule.equals(one.rule())) {
            return false;
        }
        List<GpuTarget> named = Words.split(context, "*(),").stream()
                .flatMap(word -> GpuTarget.parse(word).stream())
                .filter(target -> table.knows(target) || whole.targets().contains(target))
                .toList();
        if (named.isEmpty() || one.targets().isEmpty() || matchesPath(context, one.path())) {
            // A pattern such as *gfx94* tells the targets apart without naming one.
            return matches(context, one)
                    || (matches(context, whole)
                            && whole.splitByTarget().stream().noneMatch(each -> matches(context, each)));
        }
        List<String> words = Words.split(context, ",");
        while (!words.isEmpty() && GpuTarget.parse(words.get(words.size() - 1)).isPresent()) {
            words.remove(words.size() - 1);
        }
        boolean isNamed = named.stream()
                .filter(target -> !(target.isGeneric() && context.contains(target + " (")))
                .flatMap(target -> Stream.concat(Stream.of(target), table.gpusOf(target).stream()))
                .anyMatch(one.targets().get(0)::matches);
        return isNamed
                && (matches(Words.spaced(words), whole)
                        || Stream.of(whole, one, whole.forTargets(named)).anyMatch(each -> matches(context, each)));
    }

    private static boolean matches(String pattern, Finding finding) {
        Glob glob = glob(pattern);
        return pattern.isEmpty()
                || pattern.equals(finding.context())
                || glob.matches(finding.context())
                || glob.matches(finding.message())
                || matchesPath(pattern, finding.path());
    }

    private static boolean matchesPath(String pattern, @Nullable String path) {
        return path != null && (glob(pattern).matches(path) || glob(pattern).matches(path.substring(1)));
    }

    /** lintian puts a path in brackets. */
    private static Glob glob(String pattern) {
        return new Glob(
                pattern.startsWith("[") && pattern.endsWith("]")
                        ? pattern.substring(1, pattern.length() - 1)
                        : pattern);
    }
}
