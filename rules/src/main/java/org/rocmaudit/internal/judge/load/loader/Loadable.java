package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Node;

/**
 * A binary prepared for loading: all that is the same in every process that loads it from one directory. The directory
 * matters because it is the value of $ORIGIN.
 *
 * @param number small and unique within a {@link Loader}, so that callers can use it as a list index
 * @param file the slot of the file itself, which its hard links share
 * @param searchPath its RUNPATH, or else its RPATH
 * @param lendsRpath whether it has an RPATH and no RUNPATH, so that the libraries that it loads inherit the RPATH
 * @param linked the libraries that its dynamic tags ask for
 */
@SuppressWarnings("ArrayRecordComponent")
record Loadable(
        int number,
        Node node,
        ElfFacts elf,
        Slot file,
        @Nullable Slot soname,
        SearchStep searchPath,
        boolean lendsRpath,
        Request[] linked) {
    /** A library name that the binary asks for, with tokens such as $ORIGIN expanded. */
    static final class Request {
        final String name;
        final Slot slot;
        final boolean required;
        /** Set once a search has shown that every process would get the same result. */
        @Nullable
        Result cachedResult;

        Request(String name, Slot slot, boolean required) {
            this.name = name;
            this.slot = slot;
            this.required = required;
        }
    }

    /** Where a search ended, and the library that it found there. */
    record Result(@Nullable Attempt end, @Nullable Loadable library) {}
}
