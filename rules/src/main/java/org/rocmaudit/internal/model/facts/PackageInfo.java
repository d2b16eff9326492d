package org.rocmaudit.internal.model.facts;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of the package that owns some files, whichever package manager it is for.
 *
 * @param architecture empty where the package does not say
 * @param metadata its other fields, such as Maintainer, by their names in lower case
 */
public record PackageInfo(
        String name, String version, String architecture, Purpose purpose, Map<String, String> metadata) {
    /** What a package is there for. */
    public enum Purpose {
        ORDINARY,
        /** Headers, static libraries and links to build against. */
        DEVELOPMENT,
        DEBUG_SYMBOLS
    }

    public PackageInfo(String name, String version) {
        this(name, version, "", Purpose.ORDINARY, Map.of());
    }

    /** The name may be in any case. */
    public Optional<String> field(String fieldName) {
        return Optional.ofNullable(metadata.get(fieldName.toLowerCase(Locale.ROOT)));
    }
}
