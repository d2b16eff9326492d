package org.rocmaudit.internal.model.facts;

import java.util.List;

/**
 * Something that a file opens or starts while it runs, which no dynamic tag shows.
 *
 * @param what how a message names it
 * @param places where it may be: names for dlopen, of which the first that is found counts, or paths as in opens.txt
 */
public record RunTimeNeed(String what, Strength strength, List<String> places) {
    /** The placeholder, in a path, for the processor of the GPU in use. */
    public static final String GPU = "@GPU@";

    /** How sure it is that the thing is opened. */
    public enum Strength {
        /** The opener does not work without it. */
        NEEDED,
        /** It is used where it exists. */
        OPTIONAL,
        /** A ROCm library whose name is merely among the file's strings. */
        NAMED
    }

    public boolean isPerGpu() {
        return places.stream().anyMatch(place -> place.contains(GPU));
    }

    /** Whether dlopen searches for it, as opposed to being given a path. */
    public boolean isSearchedFor() {
        return !places.isEmpty() && places.stream().allMatch(RunTimeNeed::isName);
    }

    /**
     * Whether a place is a complete name for dlopen to search for. A name that ends in a dot is not, as its version is
     * added at run time.
     */
    public static boolean isName(String place) {
        return !place.contains("/") && !place.startsWith("$") && !place.endsWith(".");
    }
}
