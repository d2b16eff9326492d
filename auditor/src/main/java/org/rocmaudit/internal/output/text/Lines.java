package org.rocmaudit.internal.output.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Printable;

/** Text output. Everything passes through {@link Printable}; colour is added afterwards. */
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

    public Lines add(String before, Tone tone, String word, String after) {
        text.append(Printable.of(before)).append(colour ? "\033[" + tone.code + "m" + word + "\033[0m" : word);
        return add(after);
    }

    /** A heading, set off from whatever stands before it. */
    public Lines section(String heading) {
        return (text.isEmpty() ? this : add("")).add(heading);
    }

    public Lines detail(String label, String value) {
        return add("  " + pad(label, 10) + " " + value);
    }

    /** Breaks the text between words. A word that is longer than a line, such as a path, stays whole. */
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
        rows.forEach(row -> add(indent
                + IntStream.range(0, row.size())
                        .mapToObj(i -> pad(Printable.of(row.get(i)), widths[i]))
                        .collect(joining("  "))));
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
