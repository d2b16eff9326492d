package org.rocmaudit.internal.output.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import freemarker.cache.TemplateLoader;
import freemarker.template.Configuration;
import freemarker.template.SimpleNumber;
import freemarker.template.SimpleScalar;
import freemarker.template.SimpleSequence;
import freemarker.template.TemplateBooleanModel;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import freemarker.template.TemplateHashModel;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.support.bytes.Digest;

/**
 * Fills the FreeMarker templates in the resource folder {@code templates}. Only this class starts the engine, so a
 * run that writes no page never loads it.
 */
public final class Templates {
    private static final Configuration ENGINE = configure();
    private static final Assets ASSETS =
            new Assets(Asset.of(Resources.text("report.css")), Asset.of(Resources.text("report.js")), Asset.of(""));

    private Templates() {}

    /** The two variables that every template has. */
    record Variables(Record view, Assets assets) {}

    record Assets(Asset style, Asset script, Asset emptyScript) {}

    /** A style sheet or script, with the hash by which the page's Content-Security-Policy allows it. */
    record Asset(String content, String hash) {
        static Asset of(String content) {
            byte[] digest = HexFormat.of()
                    .parseHex(Digest.sha256(content.getBytes(UTF_8)).hex());
            return new Asset(content, "sha256-" + Base64.getEncoder().encodeToString(digest));
        }
    }

    /** The template reads the components of the view by name, as in <code>${view.title}</code>. */
    public static String render(String template, Record view) {
        StringWriter page = new StringWriter();
        try {
            ENGINE.getTemplate(template).process(new RecordModel(new Variables(view, ASSETS)), page);
        } catch (IOException | TemplateException e) {
            throw new IllegalStateException("the template " + template + " failed: " + e.getMessage(), e);
        }
        return page.toString();
    }

    private static Configuration configure() {
        Configuration engine = new Configuration(Configuration.VERSION_2_3_32);
        engine.setTemplateLoader(new UnindentedResources());
        engine.setLocalizedLookup(false);
        engine.setObjectWrapper(Templates::wrap);
        engine.setOutputFormat(PrintableHtml.INSTANCE);
        // Otherwise the ending .ftlh would select FreeMarker's own escaper in place of ours.
        engine.setRecognizeStandardFileExtensions(false);
        engine.setLocale(Locale.ROOT);
        engine.setNumberFormat("c"); // 1200, not 1,200
        engine.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
        engine.setLogTemplateExceptions(false);
        return engine;
    }

    /** Drops the templates' indentation, which would otherwise be repeated for each cell of the matrix. */
    private static final class UnindentedResources implements TemplateLoader {
        @Override
        public Object findTemplateSource(String name) {
            return name;
        }

        @Override
        public Reader getReader(Object name, String encoding) {
            return new StringReader(Resources.text("templates/" + name).replaceAll("(?m)^ +", ""));
        }

        @Override
        public long getLastModified(Object name) {
            return 0;
        }

        @Override
        public void closeTemplateSource(Object name) {}
    }

    /** A view consists of records, lists, strings, numbers and booleans. A template can reach nothing else. */
    private static @Nullable TemplateModel wrap(@Nullable Object value) throws TemplateModelException {
        if (value == null) {
            return null;
        } else if (value instanceof TemplateModel wrapped) {
            return wrapped;
        } else if (value instanceof String text) {
            return new SimpleScalar(text);
        } else if (value instanceof Number number) {
            return new SimpleNumber(number);
        } else if (value instanceof Boolean flag) {
            return flag ? TemplateBooleanModel.TRUE : TemplateBooleanModel.FALSE;
        } else if (value instanceof List<?> list) {
            return new SimpleSequence(list, Templates::wrap);
        } else if (value instanceof Record view) {
            return new RecordModel(view);
        }
        throw new TemplateModelException(
                "a view cannot hold a " + value.getClass().getName());
    }

    /** Offers a record's components as properties, which FreeMarker itself does only from version 2.3.33. */
    private record RecordModel(Record view) implements TemplateHashModel {
        @Override
        public @Nullable TemplateModel get(String component) throws TemplateModelException {
            try {
                Method accessor = view.getClass().getDeclaredMethod(component);
                accessor.setAccessible(true);
                return wrap(accessor.invoke(view));
            } catch (ReflectiveOperationException e) {
                throw new TemplateModelException("cannot read " + component + " of " + view.getClass(), e);
            }
        }

        @Override
        public boolean isEmpty() {
            return false;
        }
    }
}
