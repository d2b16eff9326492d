package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * Where a file in a tree came from, such as a package, an image's layer, or context.
 *
 * @param version the version, for a package
 * @param layer the layer and its build command, for an image
 * @param placeless true for a file or tree given as context, whose place in the system is not known
 * @param sibling the package, if it is another one of the build that made the subject
 */
public record Origin(
        String name,
        @Nullable String version,
        @Nullable String layer,
        Standing standing,
        boolean placeless,
        @Nullable PackageInfo sibling) {
    /** Of the link from an environment's path on disk to its place in the tree, and of the directories above that link. */
    public static final Origin OWN_PREFIX = context("its own prefix");

    /** Whether the files are audited, or are context, which is only consulted. */
    public enum Standing {
        JUDGED,
        /** Context that came with all that it depends on. */
        WHOLE_CONTEXT,
        /** Context whose own dependencies may be absent. */
        PARTIAL_CONTEXT
    }

    public static Origin subject(String name) {
        return new Origin(name, null, null, Standing.JUDGED, false, null);
    }

    public static Origin context(String name) {
        return new Origin(name, null, null, Standing.PARTIAL_CONTEXT, false, null);
    }

    /** Of the links that a package's postinst makes. They get no findings, since the script may not have been understood. */
    public static Origin ofPostinst(String packageName) {
        return context(packageName);
    }

    public boolean judged() {
        return standing == Standing.JUDGED;
    }
}
