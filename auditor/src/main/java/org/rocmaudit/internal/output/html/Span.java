package org.rocmaudit.internal.output.html;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stretch of a paragraph that is set in one style.
 *
 * @param kind "plain", "code", "bold" or "date"
 */
public record Span(String kind, String text) {
    private static final Pattern DATE = Pattern.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})");
    private static final Pattern CODE_OR_BOLD = Pattern.compile("`([^`]*)`|\\*\\*([^*]*)\\*\\*");

    /** Marks the dates in a text, so that the style sheet can keep each on one line. */
    public static List<Span> withDates(String text) {
        return split(text, DATE, List.of("date"));
    }

    /** Understands as much Markdown as the rules' pages use. */
    static List<Span> ofMarkdown(String paragraph) {
        return split(paragraph, CODE_OR_BOLD, List.of("code", "bold"));
    }

    /** The pattern has one group for each of the kinds. The text between its matches is plain. */
    private static List<Span> split(String text, Pattern pattern, List<String> kinds) {
        List<Span> spans = new ArrayList<>();
        Matcher match = pattern.matcher(text);
        int end = 0;
        while (match.find()) {
            spans.add(new Span("plain", text.substring(end, match.start())));
            for (int i = 0; i < kinds.size(); i++) {
                if (match.group(i + 1) != null) {
                    spans.add(new Span(kinds.get(i), match.group(i + 1)));
                }
            }
            end = match.end();
        }
        spans.add(new Span("plain", text.substring(end)));
        return spans;
    }
}
