package org.rocmaudit.internal.output.text;

import java.util.List;
import java.util.StringJoiner;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.output.RunStatus;

/** Builds a text report line by line. All text passes through {@link Printable}, and colour is added after that. */
public final class Lines {
    private final StringBuilder text = new StringBuilder();
    private final boolean colour;

    /** The colours used, by their ANSI code. */
    public enum Tone {
        BAD("1;31"),
        DOUBTFUL("1;33"),
        NOTE("36"),
        GOOD("32");

        private final String code;

        Tone(String code) {
            this.code = code;
        }

        public static Tone of(Answer answer) {
            return switch (answer) {
                case YES -> GOOD;
                case NO -> BAD;
                case PARTLY, UNKNOWN -> DOUBTFUL;
            };
        }

        public static Tone of(RunStatus status) {
            return switch (status) {
                case PASSED -> GOOD;
                case FAILED -> BAD;
                case INCOMPLETE, NOT_PROVED -> DOUBTFUL;
            };
        }

        static Tone of(Severity severity) {
            return switch (severity) {
                case ERROR -> BAD;
                case WARNING -> DOUBTFUL;
                case INFO -> NOTE;
            };
        }
    }

    public Lines(boolean colour) {
        this.colour = colour;
    }

    public Lines add(String line) {
        text.append(Printable.of(line).stripTrailing()).append('\n');
        return this;
    }

    /** A line with one coloured word. That word is not escaped, so it must not come from an input. */
    public Lines add(String before, Tone tone, String word, String after) {
        text.append(Printable.of(before)).append(colour ? "\033[" + tone.code + "m" + word + "\033[0m" : word);
        return add(after);
    }

    /** A heading, set off from whatever stands before it. */
    public Lines section(String heading) {
        if (!text.isEmpty()) {
            add("");
        }
        return add(heading);
    }

    /** An indented line with a label, such as "  fix        rebuild it". */
    public Lines detail(String label, String value) {
        return add("  " + pad(label, 10) + " " + value);
    }

    /**
     * Breaks a paragraph between words. A word that is longer than a line, such as a path, stays whole.
     *
     * @param first what the first line begins with
     * @param indent what the other lines begin with
     */
    public Lines wrapped(String first, String indent, String paragraph, int width) {
        StringBuilder line = new StringBuilder(first);
        int start = first.length();
        for (String word : Words.split(paragraph)) {
            if (line.length() > start && line.length() + word.length() > width) {
                add(line.toString());
                line = new StringBuilder(indent);
                start = indent.length();
            }
            line.append(word).append(' ');
        }
        return add(line.toString());
    }

    /** Rows with their columns aligned. */
    public Lines table(String indent, List<List<String>> rows) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size() - 1; i++) {
                widths[i] = Math.max(widths[i], Printable.of(row.get(i)).length());
            }
        }
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner("  ", indent, "");
            for (int i = 0; i < row.size(); i++) {
                line.add(pad(Printable.of(row.get(i)), widths[i]));
            }
            add(line.toString());
        }
        return this;
    }

    public static String pad(String word, int width) {
        return word + " ".repeat(Math.max(0, width - word.length()));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
