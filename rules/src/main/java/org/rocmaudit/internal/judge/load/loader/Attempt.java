package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;

/**
 * One path that ld.so tries in its search for a library, and the outcome.
 *
 * @param element the search path entry as written, such as {@code $ORIGIN/../lib}
 * @param owner the file whose RPATH, RUNPATH or DT_NEEDED holds that entry
 * @param path the path that was tried, with its links unresolved
 */
public record Attempt(Via via, String element, @Nullable Node owner, String path, Lookup lookup, Outcome outcome) {
    /** What ld.so finds at a path. */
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

        /** Whether ld.so gives up with an error here, instead of trying the next path. */
        public boolean isFatal() {
            return this == NOT_ELF || this == WRONG_ENCODING || this == NOT_A_LIBRARY;
        }

        boolean endsSearch() {
            return this == FOUND || this == UNREADABLE || isFatal();
        }
    }

    /** The last of the attempts, if it ends the search. */
    static Optional<Attempt> endOf(List<Attempt> tried) {
        Attempt last = tried.isEmpty() ? null : tried.get(tried.size() - 1);
        return last != null && last.outcome.endsSearch() ? Optional.of(last) : Optional.empty();
    }

    /** Whether the path comes from an absolute RPATH, RUNPATH or DT_NEEDED, which does not move with its tree. */
    public boolean isByAbsoluteTag() {
        return (via == Via.RPATH || via == Via.RUNPATH || via == Via.PATH) && element.startsWith("/");
    }

    /** The file that was found. */
    public Node file() {
        return requireNonNull(lookup.node());
    }

    /** What $ORIGIN means to the file that was found. */
    public String origin() {
        return PosixPath.parent(path);
    }

    public String describe() {
        return path + ": " + outcome.text + (lookup.brokenLink() == null ? "" : " (" + lookup.describeBreak() + ")");
    }
}
