package org.rocmaudit.internal.model.text;

import java.util.ArrayList;
import java.util.List;

/** One line of a list file, without its comment. */
public record DataLine(int number, List<String> words) {
    /** The lines that say something, whatever the line ends and white space. */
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

    public List<String> from(int index) {
        return words.subList(Math.min(index, words.size()), words.size());
    }
}
