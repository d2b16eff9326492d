package org.rocmaudit.internal.judge.load;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.model.facts.Node;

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

    /**
     * A binary that does not find these names by itself.
     *
     * @param host the one that has them loaded; null where it would have to be in another package
     */
    public record Hosted(@Nullable Node host, List<String> names) {}

    /** Why a binary's closure is not checked. */
    public enum Skip {
        MUSL("musl"),
        OTHER_ARCHITECTURE("another architecture"),
        NOT_FOR_LD_SO("not for ld.so");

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

    /** The same where these libraries may come from another package. */
    Loading awaiting(List<String> names) {
        List<LoadFault> others = faults.stream()
                .filter(fault -> !(fault instanceof LoadFault.LibraryMissing))
                .toList();
        return new Loading(root, others, gpu, notSupplied, unreadable, new Hosted(null, names), skip);
    }

    public Node binary() {
        return root.file();
    }
}
