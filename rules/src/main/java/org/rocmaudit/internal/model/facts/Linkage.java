package org.rocmaudit.internal.model.facts;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/**
 * What the program headers and the dynamic segment of a binary tell ld.so.
 *
 * @param needed DT_NEEDED and DT_FILTER names, in file order
 * @param optional DT_AUXILIARY names
 * @param noDefaultLibraries whether DF_1_NODEFLIB is set
 * @param noDlopen whether DF_1_NOOPEN is set
 * @param versionsNeeded by library name, the symbol versions that the library must define
 */
public record Linkage(
        @Nullable String soname,
        List<String> needed,
        List<String> optional,
        @Nullable String rpath,
        @Nullable String runpath,
        boolean noDefaultLibraries,
        boolean noDlopen,
        Map<String, List<String>> versionsNeeded,
        List<String> versionsDefined,
        Symbols symbols,
        Mapping mapping) {
    public static final Linkage NONE = new Linkage(
            null, List.of(), List.of(), null, null, false, false, Map.of(), List.of(), Symbols.NONE, Mapping.SOUND);

    /** The search path that ld.so honours: it drops DT_RPATH when DT_RUNPATH is present. */
    public List<String> searchPath() {
        String path = runpath != null ? runpath : rpath;
        return path == null || path.isEmpty() ? List.of() : Words.fields(path, ':');
    }

    public String searchTag() {
        return runpath != null ? "RUNPATH" : "RPATH";
    }

    Linkage withPaths(UnaryOperator<String> rewrite) {
        return new Linkage(
                soname,
                needed.stream().map(rewrite).toList(),
                optional,
                rpath == null ? null : rewrite.apply(rpath),
                runpath == null ? null : rewrite.apply(runpath),
                noDefaultLibraries,
                noDlopen,
                versionsNeeded,
                versionsDefined,
                symbols,
                mapping);
    }
}
