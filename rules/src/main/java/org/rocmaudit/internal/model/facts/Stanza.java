package org.rocmaudit.internal.model.facts;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.model.text.Words;

/** One paragraph of Debian control data. Field names are kept in lower case and found in any. */
public record Stanza(Map<String, String> fields) {
    public Optional<String> get(String name) {
        return Optional.ofNullable(fields.get(name.toLowerCase(Locale.ROOT)));
    }

    public String text(String name) {
        return get(name).orElse("");
    }

    public String packageName() {
        return text("package");
    }

    public String version() {
        return text("version");
    }

    public String architecture() {
        return text("architecture");
    }

    public String sourceName() {
        List<String> source = Words.split(text("source"), "()");
        return source.isEmpty() ? packageName() : source.get(0);
    }

    public String sourceVersion() {
        List<String> source = Words.split(text("source"), "()");
        return source.size() > 1 ? source.get(1) : version();
    }

    public boolean isDebugSymbols() {
        return packageName().endsWith("-dbgsym")
                || packageName().endsWith("-dbg")
                || text("auto-built-package").equals("debug-symbols");
    }

    public boolean isDevelopment() {
        return isDevelopment(packageName());
    }

    public static boolean isDevelopment(String packageName) {
        return packageName.endsWith("-dev");
    }
}
