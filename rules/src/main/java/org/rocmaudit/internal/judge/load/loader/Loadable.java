package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Node;

/**
 * A file in one directory, with all that is the same in every process that loads it from there.
 *
 * @param number small and unique in its system, so that others can keep what they know of it in a list
 * @param searchPath its RUNPATH, or else its RPATH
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
    /** One name that it asks for, with tokens expanded. */
    static final class Request {
        final String name;
        final Slot slot;
        final boolean required;
        /** Set once a search has shown that every process would get the same result. */
        @Nullable
        Result always;

        Request(String name, Slot slot, boolean required) {
            this.name = name;
            this.slot = slot;
            this.required = required;
        }
    }

    /** Where a search ended, and the library that it found there. */
    record Result(@Nullable Attempt end, @Nullable Loadable library) {}
}
