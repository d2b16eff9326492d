package org.rocmaudit.internal.input.deb;

import java.math.BigInteger;
import java.util.List;

/** Orders versions as Debian Policy 5.6.12 does. */
public final class DebianVersion {
    private DebianVersion() {}

    public static int compare(String a, String b) {
        List<String> left = parts(a);
        List<String> right = parts(b);
        for (int i = 0; i < left.size(); i++) {
            int order = comparePart(left.get(i), right.get(i));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** Epoch, upstream version and revision. */
    private static List<String> parts(String version) {
        int colon = version.indexOf(':');
        String rest = version.substring(colon + 1);
        int dash = rest.lastIndexOf('-');
        return List.of(
                version.substring(0, Math.max(colon, 0)),
                dash < 0 ? rest : rest.substring(0, dash),
                dash < 0 ? "" : rest.substring(dash + 1));
    }

    /** Compares a run of non-digits by character, then a run of digits as a number, and so on in turn. */
    private static int comparePart(String a, String b) {
        int i = 0;
        int j = 0;
        while (i < a.length() || j < b.length()) {
            while (weight(a, i) != 0 || weight(b, j) != 0) {
                int order = weight(a, i++) - weight(b, j++);
                if (order != 0) {
                    return order;
                }
            }
            int endA = endOfDigits(a, i);
            int endB = endOfDigits(b, j);
            int order =
                    new BigInteger("0" + a.substring(i, endA)).compareTo(new BigInteger("0" + b.substring(j, endB)));
            if (order != 0) {
                return order;
            }
            i = endA;
            j = endB;
        }
        return 0;
    }

    /** A tilde sorts first, then the end of the run (0, for a digit or no character), then letters, then the rest. */
    private static int weight(String text, int at) {
        if (endOfDigits(text, at) > at || at >= text.length()) {
            return 0;
        }
        char c = text.charAt(at);
        if (c == '~') {
            return -1;
        }
        return Character.isLetter(c) ? c : c + 0x10000;
    }

    private static int endOfDigits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }
}
