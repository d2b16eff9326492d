package org.rocmaudit.internal.model.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Splits text into words, and formats lists, counts and sizes for messages. */
public final class Words {
    public static final int FIRST_FEW = 4;
    /** In a file name, a byte that is not valid UTF-8 is stored as this lone surrogate plus the byte's value. */
    public static final int RAW_BYTE = 0xdc00;

    private static final String[] UNITS = {"kB", "MB", "GB", "TB"};

    private Words() {}

    /** The non-empty parts between white space or any of the extra separators. */
    public static List<String> split(String text, String extraSeparators) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || isBlank(text.charAt(i)) || extraSeparators.indexOf(text.charAt(i)) >= 0) {
                if (i > start) {
                    words.add(text.substring(start, i));
                }
                start = i + 1;
            }
        }
        return words;
    }

    public static List<String> split(String text) {
        return split(text, "");
    }

    /** Every part between separators, empty ones included. */
    public static List<String> fields(String text, char separator) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
            parts.add(text.substring(start, end));
            start = end + 1;
        }
        parts.add(text.substring(start));
        return parts;
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\ufeff';
    }

    public static boolean isRawByte(int codePoint) {
        return codePoint >= RAW_BYTE + 0x80 && codePoint <= RAW_BYTE + 0xff;
    }

    /** A name as reports show it and users type it, with \xNN for a byte that is not UTF-8. */
    public static String shown(String name) {
        if (name.codePoints().noneMatch(Words::isRawByte)) {
            return name;
        }
        return name.codePoints()
                .mapToObj(c -> isRawByte(c) ? "\\x" + Integer.toHexString(c - RAW_BYTE) : Character.toString(c))
                .collect(joining());
    }

    public static String spaced(Collection<?> items) {
        return items.stream().map(Object::toString).collect(joining(" "));
    }

    /** For example, "a, b, c, d and 3 more". */
    public static String firstFew(Collection<?> items) {
        return firstFew(items, ", ");
    }

    public static String firstFew(Collection<?> items, String separator) {
        String shown = items.stream().limit(FIRST_FEW).map(Object::toString).collect(joining(separator));
        return items.size() <= FIRST_FEW ? shown : shown + " and " + (items.size() - FIRST_FEW) + " more";
    }

    /** For example, "1 library" or "2 libraries". */
    public static String count(long number, String noun) {
        if (number == 1) {
            return "1 " + noun;
        }
        return number + " " + (noun.endsWith("ry") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s");
    }

    /** A size in decimal units, such as "1.5 MB". */
    public static String bytes(long size) {
        if (size < 1000) {
            return size + " B";
        }
        int unit = 0;
        double value = size / 1000.0;
        while (value >= 999.95 && unit < UNITS.length - 1) {
            value /= 1000;
            unit++;
        }
        long tenths = Math.round(value * 10);
        return tenths / 10 + "." + tenths % 10 + " " + UNITS[unit];
    }

    public static String storedAndInflated(long stored, long inflated) {
        return bytes(stored) + (stored == inflated ? "" : " (" + bytes(inflated) + " uncompressed)");
    }

    public static String capitalised(String word) {
        return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
    }

    /** An enum constant as reports and options spell it. */
    public static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
