package org.rocmaudit.internal.judge.loader;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Lookup;
import org.rocmaudit.internal.facts.Node;

/**
 * One place that ld.so tries.
 *
 * @param element the search path entry before expansion
 * @param owner the file whose tag holds that entry
 */
public record Attempt(Via via, String element, @Nullable Node owner, String path, Lookup lookup, Outcome outcome) {
    /** What ld.so makes of a place. */
    public enum Outcome {
        FOUND("found"),
        ABSENT("no such file"),
        DANGLING("a broken link"),
        LOOP("a loop of links, which ends this list"),
        WRONG_ARCHITECTURE("built for another architecture"),
        UNREADABLE("could not be read"),
        NOT_ELF("not an ELF file, which stops the search"),
        WRONG_ENCODING("wrong byte order or OS ABI, which stops the search"),
        NOT_A_LIBRARY("not a shared library, which stops the search");

        private final String text;

        Outcome(String text) {
            this.text = text;
        }

        public boolean isFatal() {
            return this == NOT_ELF || this == WRONG_ENCODING || this == NOT_A_LIBRARY;
        }

        boolean endsSearch() {
            return this == FOUND || this == UNREADABLE || isFatal();
        }
    }

    public String describe() {
        return path + ": " + outcome.text + (lookup.brokenLink() == null ? "" : " (" + lookup.describeBreak() + ")");
    }
}
