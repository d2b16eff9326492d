package org.rocmaudit.internal.place;

import java.util.List;
import java.util.function.Function;

/**
 * How a package's Depends stand to the packages that came with it.
 *
 * @param uninstallable the parts that the archive cannot satisfy
 * @param servesAnother whether a package that came with it depends on it
 * @param shippers the archive's packages that have a library of some name, as far as its indexes tell
 */
public record Dependencies(
        Supplied supplied,
        List<Unsatisfiable> uninstallable,
        boolean servesAnother,
        Function<String, List<String>> shippers) {
    public static final Dependencies NONE = new Dependencies(Supplied.NONE_DECLARED, List.of());

    public Dependencies(Supplied supplied, List<Unsatisfiable> uninstallable) {
        this(supplied, uninstallable, false, name -> List.of());
    }

    /** How much of Depends is there. */
    public enum Supplied {
        NONE_DECLARED,
        ALL,
        NOT_ALL
    }

    /** A relation that no package satisfies, and the package that has it. */
    public record Unsatisfiable(String owner, String relation) {
        @Override
        public String toString() {
            return owner + " needs " + relation;
        }
    }
}
