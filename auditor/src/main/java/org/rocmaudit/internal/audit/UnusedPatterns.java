package org.rocmaudit.internal.audit;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.model.subject.HostSystem;

/** Collects the patterns of --without and --opens that match nothing in any subject, which are likely typing mistakes. */
final class UnusedPatterns {
    private final HostSystem host;

    /** Null until a subject has been read. */
    private @Nullable List<String> unused;

    UnusedPatterns(HostSystem host) {
        this.host = host;
    }

    void note(PlacedInput input) {
        if (!input.subject().wasRead()) {
            return;
        }
        List<String> unusedHere = new ArrayList<>();
        if (input.pruned() != null) {
            input.pruned().unmatched().forEach(pattern -> unusedHere.add("--without " + pattern));
        }
        for (HostSystem.Opens opens : host.opens()) {
            if (HostSystem.Opens.matches(opens.opener(), input.subject().tree()).isEmpty()) {
                unusedHere.add("--opens " + opens.opener());
            }
        }
        if (unused == null) {
            unused = unusedHere;
        } else {
            unused.retainAll(unusedHere);
        }
    }

    /** Each with its option, such as "--without *.a". */
    List<String> all() {
        return unused == null ? List.of() : unused;
    }
}
