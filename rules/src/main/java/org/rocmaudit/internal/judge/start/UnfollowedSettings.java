package org.rocmaudit.internal.judge.start;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.subject.GpuEnvironment;

/**
 * Searches shell text that cannot be followed for changes to the variables that choose the GPU. It does not parse
 * statements: wherever a variable's name stands without a $, that text may set or unset it.
 */
final class UnfollowedSettings {
    /** Stands for a value that the text does not spell out. */
    private static final String COMPUTED = "$";

    /** How far before a name the "unset" or "env -u" that it belongs to is looked for. */
    private static final int LONGEST_UNSET = 200;

    private static final String QUOTED = "\"[^\"\n]*+\"|'[^'\n]*+'";

    /** Text that is only shown, or a comment. The last group is any other quoted text, in which a # begins no comment. */
    private static final Pattern NOT_RUN =
            Pattern.compile("\\b(?:echo|printf)(?: ++(?:" + QUOTED + "|[^\\s;&|<>\"']++)++)++(?! *+(?:\\|[^|]|>[^&]))"
                    + "|\\bcat ++(?:>&2 *+)?<<-? *+['\"]?(\\w++)['\"]?(?: *+>&2)?\n(?s:.*?)\n\\s*+\\1\\b"
                    + "|(?<=^|\\s)#[^\n]*+"
                    + "|(" + QUOTED + ")");

    /** A name, and what is assigned to it. ${NAME:=word} assigns too. */
    private static final Pattern MENTION =
            Pattern.compile("(?<![\\w$])(?<!\\$\\{)([A-Z][A-Z0-9_]++)(?:=([^\\s;&|]*+))?|\\$\\{(\\w++):?=");

    private static final Pattern OWN_DEFAULT = Pattern.compile("\\$\\{(\\w++):?-([^{}]*+)}");

    private final Map<String, String> present;
    private final Set<String> inDoubt = new TreeSet<>();

    /** {@code present} has the variables as the followed lines left them. */
    UnfollowedSettings(Map<String, String> present) {
        this.present = present;
    }

    void search(String script) {
        String text = NOT_RUN.matcher(script)
                .replaceAll(part -> Matcher.quoteReplacement(requireNonNullElse(part.group(2), " ")));
        Matcher mention = MENTION.matcher(text);
        while (mention.find()) {
            String name = requireNonNullElse(mention.group(1), mention.group(3));
            if (!GpuEnvironment.knows(name)) {
                continue;
            }
            String before = text.substring(Math.max(0, mention.start() - LONGEST_UNSET), mention.start());
            if (mention.group(2) != null) {
                noteValue(name, mention.group(2), before.endsWith("export "));
            } else if (mention.group(3) != null) {
                noteChange(name, present.getOrDefault(name, COMPUTED));
            } else if (before.matches("(?s).*(\\bunset|-u) [\\w -]*")) {
                noteChange(name, null);
            } else if (!before.endsWith("export ") || !present.containsKey(name)) {
                noteChange(name, COMPUTED);
            }
        }
    }

    private void noteValue(String name, String written, boolean isExported) {
        String value = written.replaceAll("[\"']", "");
        Matcher withDefault = OWN_DEFAULT.matcher(value);
        if (withDefault.matches() && withDefault.group(1).equals(name)) {
            value = present.getOrDefault(name, withDefault.group(2));
        }
        // An empty list before one command is the usual way to keep a helper off the GPU.
        if (isExported || !value.isEmpty() || GpuEnvironment.isOverride(name)) {
            noteChange(name, value);
        }
    }

    /** {@code value} is null for "unset". A choice among the GPUs is no doubt, as long as no value hides them all. */
    private void noteChange(String name, @Nullable String value) {
        String before = present.get(name);
        boolean matters = GpuEnvironment.isOverride(name) || hidesEveryGpu(name, value) || hidesEveryGpu(name, before);
        if (matters && !Objects.equals(value, before)) {
            inDoubt.add(name);
        }
    }

    private static boolean hidesEveryGpu(String name, @Nullable String value) {
        return value != null && value.matches("[\\w,-]*") && GpuEnvironment.hidesEveryGpu(name, value);
    }

    /** The variables by which the text may hide every GPU, or have ROCm take it for another. */
    Set<String> inDoubt() {
        return inDoubt;
    }
}
