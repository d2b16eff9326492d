package org.rocmaudit.internal.model.text;

import java.util.ArrayList;
import java.util.List;

/** One line of a data file such as targets.txt: its line number, and its words without any # comment. */
public record DataLine(int number, List<String> words) {
    /** Leaves out the lines that are blank or only a comment. */
    public static List<DataLine> parse(String text) {
        List<DataLine> result = new ArrayList<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            int comment = line.indexOf('#');
            List<String> words = Words.split(comment < 0 ? line : line.substring(0, comment));
            if (!words.isEmpty()) {
                result.add(new DataLine(number, words));
            }
        }
        return result;
    }

    public String first() {
        return words.get(0);
    }

    /** The words from this index on; none if the line is shorter. */
    public List<String> from(int index) {
        return words.subList(Math.min(index, words.size()), words.size());
    }
}
