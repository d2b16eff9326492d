package org.rocmaudit.internal.judge;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.loader.Closure;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Need;
import org.rocmaudit.internal.text.Words;

/**
 * Whether one binary loads, and with what.
 *
 * @param needs every request of its process. For a plug-in, those that its host answers are the host's
 * @param notSupplied the libraries that may exist elsewhere, and that an answer about this binary rests on
 * @param unreadable the files that it would load and that could not be read
 */
public record Loading(
        Closure closure,
        List<Need> needs,
        List<Fault> faults,
        List<String> notSupplied,
        List<Node> unreadable,
        @Nullable Hosted hosted,
        @Nullable Skip skip) {

    /** A request on which ld.so fails: for want of the library, or of these versions in it. */
    public record Fault(Need need, List<String> missingVersions) {
        public String describe() {
            LoadedObject provider = need.provider();
            return provider == null
                    ? need.name() + " not found"
                    : "needs " + Words.spaced(missingVersions) + ", which " + provider.node() + " lacks";
        }
    }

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

    public Node binary() {
        return closure.root().node();
    }

    /** Context gets no findings, so its fault shows at the binary that loads it. */
    public Node placeOf(Fault fault) {
        Node requester = fault.need().requester().node();
        return requester.origin().judged() ? requester : binary();
    }
}
