package org.rocmaudit.internal.slim.closure;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Pruned;

/**
 * The answer of {@code closure}.
 *
 * @param files what to copy for these roots to load: files and links, relative to the input's top
 * @param bytes the size of all distinct files that they need, those of the context included
 */
public record ClosureReport(
        int schema,
        List<Root> roots,
        List<String> files,
        long bytes,
        @Nullable Pruned pruned) {

    /** One binary and what it loads, in ld.so's order. */
    public record Root(
            String path,
            long size,
            boolean checked,
            List<Library> libraries,
            int loaded,
            long bytes,
            @JsonUnwrapped Faults faults) {}

    /**
     * What stops a binary although its libraries are found.
     *
     * @param unloadable a sentence for each file that cannot be mapped or started
     */
    public record Faults(List<UndefinedSymbol> undefinedSymbols, List<String> unloadable) {
        public static final Faults NONE = new Faults(List.of(), List.of());
    }

    /** A symbol that nothing loaded defines, with the library that should, where that is known. */
    public record UndefinedSymbol(
            String name,
            @Nullable String version,
            String neededBy,
            @Nullable String library) {}

    /**
     * Where a library was found, if it was.
     *
     * @param path the place as ld.so spells it
     * @param realPath the same with links resolved
     */
    public record Place(
            @Nullable String path,
            @Nullable String realPath,
            @Nullable String via,
            long size) {}

    /** One request for a library. */
    public record Library(
            String name,
            String neededBy,
            Status status,
            @JsonUnwrapped Place place,
            boolean atRunTime,
            List<String> tried,
            List<String> missingVersions) {}

    /** How a request ended. */
    public enum Status {
        LOADED,
        /** Answered by an object that was loaded before. */
        REUSED,
        EXTERNAL,
        /** Not found, but loaded already by the host of this plug-in, which {@code via} names. */
        FROM_HOST,
        MISSING
    }

    public boolean fails() {
        return hasMissingLibrary()
                || roots.stream().anyMatch(root -> !root.faults().equals(Faults.NONE));
    }

    /** Whether a linked library, or a symbol version of one, is missing. */
    public boolean hasMissingLibrary() {
        return roots.stream()
                .flatMap(root -> root.libraries().stream())
                .anyMatch(library -> (library.status() == Status.MISSING
                                || !library.missingVersions().isEmpty())
                        && !library.atRunTime());
    }
}
