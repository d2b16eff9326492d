package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * What put an entry into a tree.
 *
 * @param version that of a package
 * @param layer the layer and its build command, for an image
 * @param placeless true for a file or tree given as context, whose place in the system is not known
 */
public record Origin(
        String name, @Nullable String version, @Nullable String layer, Standing standing, boolean placeless) {
    /** What the entries are there for. Context is only consulted. */
    public enum Standing {
        JUDGED,
        /** Context that came with all that it depends on. */
        WHOLE_CONTEXT,
        PARTIAL_CONTEXT
    }

    public static Origin subject(String name) {
        return new Origin(name, null, null, Standing.JUDGED, false);
    }

    public static Origin context(String name) {
        return new Origin(name, null, null, Standing.PARTIAL_CONTEXT, false);
    }

    public boolean judged() {
        return standing == Standing.JUDGED;
    }
}
