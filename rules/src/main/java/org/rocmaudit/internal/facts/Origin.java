package org.rocmaudit.internal.facts;

import org.jspecify.annotations.Nullable;

/**
 * What put an entry into a tree.
 *
 * @param layer the layer and its build command, for an image
 * @param judged false for context, which is consulted only
 * @param placeless true for a file or tree given as context, whose place in the system is not known
 */
public record Origin(String name, @Nullable String layer, boolean judged, boolean placeless) {
    public static Origin subject(String name) {
        return new Origin(name, null, true, false);
    }

    public static Origin context(String name) {
        return new Origin(name, null, false, false);
    }
}
