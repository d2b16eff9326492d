package org.rocmaudit.internal.judge.load;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.model.facts.Node;

/**
 * The verdict on whether one binary loads. One is kept for every binary, so it holds only a summary of the closure.
 *
 * @param root the binary, with the path by which it is loaded
 * @param uncached the SONAMEs of the libraries that ld.so would find only after ldconfig has run
 * @param notSupplied the needed libraries that are not in the input, but may exist where it is installed
 * @param unreadable the files that the binary would load and that could not be read
 * @param hosted set if the binary relies on a host process for some of its libraries
 * @param skip set if the binary was not checked
 */
public record Loading(
        Attempt root,
        List<LoadFault> faults,
        GpuLinks gpu,
        List<String> uncached,
        List<String> notSupplied,
        List<Node> unreadable,
        @Nullable HostDependency hosted,
        @Nullable Skip skip) {

    /**
     * The libraries that a plug-in does not find by itself, and takes from the process that opens it.
     *
     * @param host the binary that has loaded them; null if it would have to be in another package
     */
    public record HostDependency(@Nullable Node host, List<String> names) {}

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
        return new Loading(root, List.of(), GpuLinks.NONE, List.of(), List.of(), List.of(), null, why);
    }

    /** A copy in which the missing libraries are no faults, because a host in another package may supply them. */
    Loading withHostElsewhere(List<String> names) {
        List<LoadFault> others = faults.stream()
                .filter(fault -> !(fault instanceof LoadFault.LibraryMissing))
                .toList();
        return new Loading(root, others, gpu, uncached, notSupplied, unreadable, new HostDependency(null, names), skip);
    }

    public Node binary() {
        return root.file();
    }
}
