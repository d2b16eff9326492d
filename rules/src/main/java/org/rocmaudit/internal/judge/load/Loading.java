package org.rocmaudit.internal.judge.load;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.load.loader.Attempt;

/**
 * Whether one binary loads. It is kept for every binary, so it holds no more of the closure than answers need.
 *
 * @param root the path by which it is loaded
 * @param notSupplied the libraries that may exist elsewhere, and that an answer about this binary rests on
 * @param unreadable the files that it would load and that could not be read
 */
public record Loading(
        Attempt root,
        List<LoadFault> faults,
        GpuLinks gpu,
        List<String> notSupplied,
        List<Node> unreadable,
        @Nullable Hosted hosted,
        @Nullable Skip skip) {

    /** A library that finds these names only because its host has loaded them. */
    public record Hosted(Node host, List<String> names) {}

    /** Why a binary's closure is not checked. */
    public enum Skip {
        MUSL("musl"),
        OTHER_ARCHITECTURE("another architecture");

        private final String reason;

        Skip(String reason) {
            this.reason = reason;
        }

        public String reason() {
            return reason;
        }
    }

    static Loading skipped(Attempt root, Skip why) {
        return new Loading(root, List.of(), GpuLinks.NONE, List.of(), List.of(), null, why);
    }

    public Node binary() {
        return root.file();
    }
}
