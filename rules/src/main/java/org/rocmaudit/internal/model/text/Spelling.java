package org.rocmaudit.internal.model.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Suggestions for a mistyped name. */
public final class Spelling {
    private Spelling() {}

    public static UsageException unknown(String what, String typed, Collection<String> known) {
        return new UsageException("unknown " + what + " '" + typed + "'"
                + (known.isEmpty() ? "" : "; nearest: " + String.join(", ", nearest(typed, known))));
    }

    /** The three closest names, ignoring case. Those that begin with the typed text come first. */
    public static List<String> nearest(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return known.stream()
                .sorted(Comparator.comparing(
                                (String name) -> !name.toLowerCase(Locale.ROOT).startsWith(lower))
                        .thenComparingInt(name -> distance(lower, name.toLowerCase(Locale.ROOT))))
                .limit(3)
                .toList();
    }

    /** The Levenshtein distance. */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
