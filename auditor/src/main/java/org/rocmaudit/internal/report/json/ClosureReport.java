package org.rocmaudit.internal.report.json;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code closure}.
 *
 * @param files what to copy for these roots to load: files and links, relative to the input's top
 * @param bytes the size of all distinct files loaded
 */
public record ClosureReport(
        int schema,
        List<Root> roots,
        List<String> files,
        long bytes,
        @Nullable PrunedReport pruned) {

    /** One binary and what it loads, in ld.so's order. */
    public record Root(String path, long size, boolean checked, List<Library> libraries, int loaded, long bytes) {}

    /**
     * One request for a library.
     *
     * @param path the place as ld.so spells it
     * @param realPath the same with links resolved
     */
    public record Library(
            String name,
            String neededBy,
            Status status,
            @Nullable String path,
            @Nullable String realPath,
            @Nullable String via,
            long size,
            boolean atRunTime,
            List<String> tried) {}

    /** How a request ended. */
    public enum Status {
        LOADED,
        /** Answered by an object that was loaded before. */
        REUSED,
        EXTERNAL,
        MISSING
    }

    public boolean hasMiss() {
        return roots.stream()
                .flatMap(root -> root.libraries().stream())
                .anyMatch(library -> library.status() == Status.MISSING && !library.atRunTime());
    }
}
