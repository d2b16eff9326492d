package org.rocmaudit.internal.model.finding;

/** One labelled line below a finding. */
public record Evidence(String label, String text) {
    /** Marks a fault that lies in something which the subject depends on. */
    public static final String THROUGH = "through";

    /** Names the Python distribution or conda package that has the file. */
    public static final String PACKAGE = "package";

    /** Marks a library that is there, out of reach. */
    public static final String FOUND_AT = "found at";

    /** Marks a library that is there under another name. */
    public static final String FOUND_AS = "found as";

    /** Lists the packages that have a missing library, each as "NAME (in DIRECTORY)". */
    public static final String SHIPPED_BY = "shipped by";

    /** Lists the packages that still depend on one that is no longer built. */
    public static final String NEEDED_BY = "needed by";
}
