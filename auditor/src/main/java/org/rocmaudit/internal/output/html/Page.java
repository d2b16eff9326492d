package org.rocmaudit.internal.output.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HexFormat;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.support.bytes.Digest;

/** One self-contained HTML page. Its policy allows only its own style and script, and nothing from the network. */
public final class Page {
    private final StringBuilder out = new StringBuilder();
    private final String script;

    /** The script may be empty. */
    public Page(String title, String script) {
        this.script = script;
        String style = Resources.text("report.css");
        put(
                "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">");
        put(
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src '{}'; script-src '{}'\">",
                hash(style),
                hash(script));
        put("<title>rocm-audit: {}</title>", title);
        out.append("<style>").append(style).append("</style></head><body>\n");
    }

    /** Appends our own markup, with each {} replaced by a value as text. */
    public void put(String markup, Object... values) {
        int from = 0;
        for (Object value : values) {
            int slot = markup.indexOf("{}", from);
            out.append(markup, from, slot).append(Printable.markup(value.toString()));
            from = slot + 2;
        }
        out.append(markup, from, markup.length()).append('\n');
    }

    private static String hash(String content) {
        return "sha256-"
                + Base64.getEncoder()
                        .encodeToString(HexFormat.of()
                                .parseHex(Digest.sha256(content.getBytes(UTF_8)).hex()));
    }

    public String finish() {
        return out.append("<script>")
                .append(script)
                .append("</script></body></html>\n")
                .toString();
    }
}
