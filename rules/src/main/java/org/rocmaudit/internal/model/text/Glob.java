package org.rocmaudit.internal.model.text;

import java.util.List;

/** A shell pattern with {@code *}, {@code ?} and {@code [a-z]}. As in lintian, {@code *} also matches a slash. */
public record Glob(String pattern) {
    public boolean matches(String name) {
        // A pattern spells a byte that is not UTF-8 as \xNN, as reports do.
        String text = pattern.contains("\\x") ? Words.shown(name) : name;
        int patternAt = 0;
        int textAt = 0;
        int afterStar = -1;
        int starMatchEnd = 0;
        while (textAt < text.length()) {
            if (patternAt < pattern.length() && pattern.charAt(patternAt) == '*') {
                afterStar = ++patternAt;
                starMatchEnd = textAt;
                continue;
            }
            int next = patternAt < pattern.length() ? matchOne(patternAt, text.charAt(textAt)) : -1;
            if (next >= 0) {
                patternAt = next;
                textAt++;
            } else if (afterStar >= 0) {
                // Backtrack: the last star takes one more character.
                patternAt = afterStar;
                textAt = ++starMatchEnd;
            } else {
                return false;
            }
        }
        while (patternAt < pattern.length() && pattern.charAt(patternAt) == '*') {
            patternAt++;
        }
        return patternAt == pattern.length();
    }

    /** The index after the pattern element at {@code patternAt} if it accepts {@code c}, else -1. */
    private int matchOne(int patternAt, char c) {
        char element = pattern.charAt(patternAt);
        int close = element == '[' ? pattern.indexOf(']', patternAt + 2) : -1;
        if (close < 0) {
            return element == '?' || element == c ? patternAt + 1 : -1;
        }
        boolean negated = pattern.charAt(patternAt + 1) == '!' || pattern.charAt(patternAt + 1) == '^';
        boolean inSet = false;
        int i = negated ? patternAt + 2 : patternAt + 1;
        while (i < close) {
            boolean range = i + 2 < close && pattern.charAt(i + 1) == '-';
            inSet |= c >= pattern.charAt(i) && c <= pattern.charAt(range ? i + 2 : i);
            i += range ? 3 : 1;
        }
        return inSet != negated ? close + 1 : -1;
    }

    /**
     * A pattern without a slash matches the file name. One with a slash matches the end of the path, or the whole path
     * if it begins with the slash.
     */
    public boolean matchesPath(String path) {
        int start = pattern.startsWith("./") ? 2 : 0;
        String bare = pattern.substring(start, Math.max(start, pattern.length() - (pattern.endsWith("/") ? 1 : 0)));
        if (!bare.contains("/")) {
            return new Glob(bare).matches(path.substring(path.lastIndexOf('/') + 1));
        }
        return new Glob(bare.startsWith("/") ? bare : "*/" + bare).matches(path);
    }

    public static boolean anyMatches(List<Glob> globs, String text) {
        return globs.stream().anyMatch(glob -> glob.matches(text));
    }

    @Override
    public String toString() {
        return pattern;
    }
}
