package org.rocmaudit.internal.output.html;

import freemarker.core.CommonMarkupOutputFormat;
import freemarker.core.CommonTemplateMarkupOutputModel;
import java.io.IOException;
import java.io.Writer;
import org.rocmaudit.internal.output.Printable;

/**
 * The escaper through which every value reaches a page. FreeMarker's own HTML format would let control characters
 * through, such as those that reverse the direction of text.
 */
final class PrintableHtml extends CommonMarkupOutputFormat<PrintableHtml.Markup> {
    static final PrintableHtml INSTANCE = new PrintableHtml();

    private PrintableHtml() {}

    @Override
    public String escapePlainText(String text) {
        return Printable.markup(text);
    }

    @Override
    public void output(String text, Writer out) throws IOException {
        out.write(escapePlainText(text));
    }

    @Override
    public String getName() {
        return "HTML";
    }

    @Override
    public String getMimeType() {
        return "text/html";
    }

    @Override
    public boolean isLegacyBuiltInBypassed(String name) {
        return false;
    }

    @Override
    protected Markup newTemplateMarkupOutputModel(String plainText, String markup) {
        return new Markup(plainText, markup);
    }

    /** FreeMarker's holder for a value that is already markup, which is what {@code ?no_esc} yields. */
    static final class Markup extends CommonTemplateMarkupOutputModel<Markup> {
        Markup(String plainText, String markup) {
            super(plainText, markup);
        }

        @Override
        public PrintableHtml getOutputFormat() {
            return INSTANCE;
        }
    }
}
