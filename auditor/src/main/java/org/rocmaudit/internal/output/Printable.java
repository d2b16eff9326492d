package org.rocmaudit.internal.output;

import java.util.HexFormat;
import org.rocmaudit.internal.model.text.Words;

/** Makes text from an input safe to show: nothing in it can start a line, move the cursor or reorder what follows. */
public final class Printable {
    private Printable() {}

    public static String of(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        // Every unsafe character lies below U+10000, so the cast loses nothing.
        Words.shown(text).codePoints().forEach(c -> {
            if (isUnsafe(c)) {
                safe.append(escape((char) c));
            } else {
                safe.appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    private static String escape(char c) {
        if (c == '\n') {
            return "\\n";
        }
        return c < 0x80
                ? "\\x" + HexFormat.of().toHexDigits((byte) c)
                : "\\u" + HexFormat.of().toHexDigits(c);
    }

    private static boolean isUnsafe(int c) {
        boolean breaksOrReordersLine = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        boolean isIllegalInXml =
                (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) || c == 0xfffe || c == 0xffff;
        return Character.isISOControl(c) || breaksOrReordersLine || isIllegalInXml;
    }

    /** For HTML and XML, in content and in quoted attributes. */
    public static String markup(String text) {
        return of(text).replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
