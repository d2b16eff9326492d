package org.rocmaudit.internal.output;

import java.util.HexFormat;
import org.rocmaudit.internal.model.text.Words;

/** Makes text from an input safe to show: nothing in it can start a line, move the cursor or reorder what follows. */
public final class Printable {
    private Printable() {}

    public static String of(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        Words.shown(text).codePoints().forEach(c -> {
            if (!isUnsafe(c)) {
                safe.appendCodePoint(c);
            } else if (c == '\n') {
                safe.append("\\n");
            } else {
                safe.append(
                        c < 0x80
                                ? "\\x" + HexFormat.of().toHexDigits((byte) c)
                                : "\\u" + HexFormat.of().toHexDigits((char) c));
            }
        });
        return safe.toString();
    }

    private static boolean isUnsafe(int c) {
        return Character.isISOControl(c)
                || (c >= 0x2028 && c <= 0x202e)
                || (c >= 0x2066 && c <= 0x2069)
                || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)
                || c == 0xfffe
                || c == 0xffff;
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
