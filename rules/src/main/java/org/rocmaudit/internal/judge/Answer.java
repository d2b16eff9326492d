package org.rocmaudit.internal.judge;

import java.util.Collection;
import java.util.Comparator;

/** The answer to "will it run?", from best to worst. */
public enum Answer {
    YES,
    /** What would decide it was not supplied, or not read. */
    UNKNOWN,
    PARTLY,
    NO;

    public boolean fails() {
        return this == PARTLY || this == NO;
    }

    /** The worst decides. Where nothing uses a GPU there is nothing to say yes about. */
    public static Answer of(Collection<Verdict> verdicts, boolean nothingIsOpen) {
        Answer worst = verdicts.stream()
                .map(Verdict::answer)
                .max(Comparator.naturalOrder())
                .orElse(UNKNOWN);
        return worst == YES && !nothingIsOpen ? UNKNOWN : worst;
    }
}
