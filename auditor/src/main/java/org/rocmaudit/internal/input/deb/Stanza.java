package org.rocmaudit.internal.input.deb;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.text.Words;

/** One paragraph of Debian control data. Field names are stored in lower case, and may be asked for in any case. */
public record Stanza(Map<String, String> fields) {
    /** The reverse of {@link #info}. */
    public static Stanza of(PackageInfo info) {
        return new Stanza(info.metadata());
    }

    /** Null for a subject that is no package, or whose control file could not be read. */
    public static @Nullable Stanza ofSubject(Subject subject) {
        return subject.packageInfo() == null ? null : of(subject.packageInfo());
    }

    public PackageInfo info() {
        return new PackageInfo(packageName(), version(), architecture(), purpose(), fields);
    }

    private PackageInfo.Purpose purpose() {
        if (packageName().endsWith("-dbgsym")
                || packageName().endsWith("-dbg")
                || text("auto-built-package").equals("debug-symbols")) {
            return PackageInfo.Purpose.DEBUG_SYMBOLS;
        }
        return isDevelopment() ? PackageInfo.Purpose.DEVELOPMENT : PackageInfo.Purpose.ORDINARY;
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(fields.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Empty for a field that is absent. */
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

    /** The Source field is "NAME (VERSION)". Either part is left out where it equals that of the binary package. */
    public String sourceName() {
        List<String> source = Words.split(text("source"), "()");
        return source.isEmpty() ? packageName() : source.get(0);
    }

    public String sourceVersion() {
        List<String> source = Words.split(text("source"), "()");
        return source.size() > 1 ? source.get(1) : version();
    }

    public boolean isOfSameBuild(Stanza other) {
        return sourceName().equals(other.sourceName()) && sourceVersion().equals(other.sourceVersion());
    }

    /** Whether it has the field X-ROCm-GPU-Architecture or X-ROCm-Built-For. */
    public boolean declaresTargets() {
        return RocmField.NAMES.stream().anyMatch(name -> get(name).isPresent());
    }

    public boolean isDevelopment() {
        return isDevelopment(packageName());
    }

    public static boolean isDevelopment(String packageName) {
        return packageName.endsWith("-dev");
    }
}
