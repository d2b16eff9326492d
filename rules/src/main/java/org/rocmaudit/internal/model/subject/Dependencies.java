package org.rocmaudit.internal.model.subject;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How far the packages that were supplied with a package satisfy its Depends.
 *
 * @param uninstallable the relations that the archive cannot satisfy
 * @param servesAnother whether a package that came with it depends on it
 */
public record Dependencies(
        Supplied supplied, List<Unsatisfiable> uninstallable, boolean servesAnother, Listing listing) {
    public static final Dependencies NONE = new Dependencies(Supplied.NONE_DECLARED, List.of());

    public Dependencies(Supplied supplied, List<Unsatisfiable> uninstallable) {
        this(supplied, uninstallable, false, Listing.NONE);
    }

    /** How much of Depends is there. */
    public enum Supplied {
        NONE_DECLARED,
        ALL,
        NOT_ALL
    }

    /**
     * What an archive's indexes add.
     *
     * @param shippers from a library's file name to the packages that ship it
     * @param droppedBy the version of the package's source that no longer builds it
     * @param users for a package that is no longer built, the packages of other sources that depend on it
     */
    public record Listing(
            Function<String, List<Shipper>> shippers,
            @Nullable String droppedBy,
            List<String> users) {
        public static final Listing NONE = new Listing(name -> List.of(), null, List.of());
    }

    /** A package of the archive that has some library, and the directory in which it has it. */
    public record Shipper(String packageName, String directory) {
        @Override
        public String toString() {
            return packageName + " (in " + directory + ")";
        }
    }

    /** Where the fault lies when a relation is not satisfied. */
    public enum Blame {
        OWN_RELATION,
        /** The packages that it needs break each other, or conflict. */
        CLASH,
        /** It needs an Architecture: all package of its own source, which has not reached the archive. */
        SIBLING_FOR_ALL_UNBUILT,
        /** The relation is that of a package which is no longer built. */
        THROUGH_CRUFT,
        THROUGH_ANOTHER_SOURCE
    }

    /**
     * A relation that cannot be satisfied, and the package that has it.
     *
     * @param clash why a package that meets it cannot be installed with the others; null if there is none
     */
    public record Unsatisfiable(
            String owner, String relation, @Nullable String clash, Blame cause) {
        @Override
        public String toString() {
            return owner + " needs " + relation + (clash == null ? "" : ", but " + clash);
        }
    }
}
