package org.rocmaudit.internal.archive.bugs;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.ShellWords;
import org.rocmaudit.internal.model.text.Words;

/**
 * A section of rules/bug-recipes.txt, which shows a fault with stock tools, with the values of one finding.
 *
 * @param lines as that file explains them
 */
record Recipe(List<String> lines, Map<String, String> values) {
    private static final Pattern NAME = Pattern.compile("\\{([a-z]+)}");
    private static final Map<String, List<List<String>>> SECTIONS_BY_RULE = readSections();

    private static Map<String, List<List<String>>> readSections() {
        Map<String, List<List<String>>> sections = new HashMap<>();
        for (String section : Resources.text("rules/bug-recipes.txt").split("\n\n", -1)) {
            List<String> lines = section.lines().toList();
            if (section.startsWith("[")) {
                for (String rule : Words.split(lines.get(0), "[]")) {
                    sections.computeIfAbsent(rule, any -> new ArrayList<>()).add(lines);
                }
            }
        }
        return sections;
    }

    static List<List<String>> sectionsOf(String rule) {
        return SECTIONS_BY_RULE.getOrDefault(rule, List.of());
    }

    /** If none fits, the recipe only fetches the package. For one that apt refuses, unpacking is preferred. */
    static Recipe of(SharedCause.Member member, List<String> fieldNames) {
        Map<String, String> values = valuesOf(member.subject(), member.finding(), fieldNames);
        return sectionsOf(member.finding().rule()).stream()
                .map(lines -> new Recipe(lines, values))
                .filter(Recipe::fits)
                .min(Comparator.comparing(recipe -> recipe.installs() && isUninstallable(member.subject())))
                .orElse(new Recipe(List.of("setup: unpack", "$ dpkg-deb -c {package}_*.deb", "> (its files)"), values));
    }

    static boolean isUninstallable(SubjectReport subject) {
        return Stream.concat(subject.findingsWithKnown().stream(), subject.triaged().overridden().stream())
                .anyMatch(finding -> finding.rule().equals(RuleIds.DEPENDENCY_UNINSTALLABLE));
    }

    private static Map<String, String> valuesOf(SubjectReport subject, FindingReport finding, List<String> fieldNames) {
        FindingReport.FindingData data = finding.data();
        Map<String, String> values = new HashMap<>();
        values.put("package", subject.name());
        values.put("version", requireNonNullElse(subject.version(), ""));
        values.put("field", fieldNames.get(fieldNames.size() - 1));
        values.put("fields", "^(" + String.join("|", fieldNames) + "):");
        values.put("declared", Words.spaced(requireNonNullElse(subject.code().declared(), List.of())));
        values.put("built", subject.built().isEmpty() ? "none" : Words.spaced(subject.built()));
        // A finding's place may also be the name of a group of files.
        values.put("file", finding.path() != null && finding.path().startsWith("/") ? finding.path() : "");
        values.put("detail", data.detail());
        values.put("name", PosixPath.name(data.detail()));
        values.put("targets", Words.spaced(data.targets()));
        data.targets().stream().findFirst().ifPresent(target -> values.put("target", target));
        data.parts().stream().findFirst().ifPresent(part -> values.put("part", part));
        BugReport.shipper(finding).ifPresent(shipper -> values.put("shipper", shipper));
        for (FileReport file : subject.files()) {
            if (data.parts().contains(PosixPath.name(file.path()))
                    && file.containers().stream().anyMatch(Packing::isBundle)) {
                values.put("bundle", file.path());
                values.put("bundled", Words.spaced(file.targets()));
            }
        }
        values.values().removeIf(String::isEmpty);
        return values;
    }

    private boolean fits() {
        String about = PosixPath.name(values.getOrDefault("file", "")) + " " + values.getOrDefault("detail", "");
        return after("when:").allMatch(about::matches)
                && NAME.matcher(String.join("\n", lines)).results().allMatch(name -> values.containsKey(name.group(1)));
    }

    boolean installs() {
        return lines.contains("setup: install");
    }

    /** The paragraph that the lines with this key make, such as "says:". */
    Optional<String> text(String key) {
        return after(key).reduce((some, more) -> some + " " + more).map(this::asText);
    }

    List<String> example() {
        return after("example:").map(this::asText).toList();
    }

    /** A script that can be pasted whole, as what the commands print is in comments. */
    List<String> script() {
        List<String> script = new ArrayList<>();
        String install = "apt install -y --no-install-recommends ";
        after("tools:").forEach(tools -> script.add(install + tools));
        if (installs()) {
            script.add(asCommand(install + "{package}={version}"));
        } else if (lines.contains("setup: unpack")) {
            script.add(asCommand("apt download {package}={version}"));
            script.add(asCommand("dpkg-deb -x {package}_*.deb {package}"));
        }
        for (String line : lines) {
            if (line.startsWith("$ ")) {
                script.add(asCommand(line.substring(2)));
            } else if (line.startsWith("> ")) {
                script.add("# prints " + asText(line.substring(2)));
            }
        }
        return script;
    }

    private Stream<String> after(String key) {
        return lines.stream()
                .filter(line -> line.startsWith(key))
                .map(line -> line.substring(key.length()).strip());
    }

    private String asText(String pattern) {
        return fill(pattern, UnaryOperator.identity());
    }

    private String asCommand(String pattern) {
        return fill(pattern, value -> ShellWords.join(List.of(value)));
    }

    private String fill(String pattern, UnaryOperator<String> quoting) {
        return NAME.matcher(pattern)
                .replaceAll(name -> Matcher.quoteReplacement(quoting.apply(values.getOrDefault(name.group(1), ""))));
    }
}
