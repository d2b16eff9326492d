package org.rocmaudit.internal.model.text;

import java.util.List;

/** A shell pattern with {@code *}, {@code ?} and {@code [a-z]}. As in lintian, {@code *} also matches a slash. */
public record Glob(String pattern) {
    public boolean matches(String name) {
        String text = pattern.contains("\\x") ? Words.shown(name) : name;
        int p = 0;
        int t = 0;
        int afterStar = -1;
        int starText = 0;
        while (t < text.length()) {
            if (p < pattern.length() && pattern.charAt(p) == '*') {
                afterStar = ++p;
                starText = t;
                continue;
            }
            int next = p < pattern.length() ? matchOne(p, text.charAt(t)) : -1;
            if (next >= 0) {
                p = next;
                t++;
            } else if (afterStar >= 0) {
                p = afterStar;
                t = ++starText;
            } else {
                return false;
            }
        }
        while (p < pattern.length() && pattern.charAt(p) == '*') {
            p++;
        }
        return p == pattern.length();
    }

    /** The index after the pattern element at {@code p} if it accepts {@code c}, else -1. */
    private int matchOne(int p, char c) {
        char element = pattern.charAt(p);
        int close = element == '[' ? pattern.indexOf(']', p + 2) : -1;
        if (close < 0) {
            return element == '?' || element == c ? p + 1 : -1;
        }
        boolean negated = pattern.charAt(p + 1) == '!' || pattern.charAt(p + 1) == '^';
        boolean inSet = false;
        int i = negated ? p + 2 : p + 1;
        while (i < close) {
            boolean range = i + 2 < close && pattern.charAt(i + 1) == '-';
            inSet |= c >= pattern.charAt(i) && c <= pattern.charAt(range ? i + 2 : i);
            i += range ? 3 : 1;
        }
        return inSet != negated ? close + 1 : -1;
    }

    /** A pattern without a slash is about the file name; one with a slash about the end of the path. */
    public boolean matchesPath(String path) {
        int start = pattern.startsWith("./") ? 2 : 0;
        String bare = pattern.substring(start, Math.max(start, pattern.length() - (pattern.endsWith("/") ? 1 : 0)));
        return bare.contains("/")
                ? new Glob(bare.startsWith("/") ? bare : "*/" + bare).matches(path)
                : new Glob(bare).matches(path.substring(path.lastIndexOf('/') + 1));
    }

    public static boolean anyMatches(List<Glob> globs, String text) {
        return globs.stream().anyMatch(glob -> glob.matches(text));
    }

    @Override
    public String toString() {
        return pattern;
    }
}
