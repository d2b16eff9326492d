package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * What a binary's program headers say about mapping it into memory.
 *
 * @param defect why Linux or ld.so cannot map it; null if they can
 */
public record Mapping(@Nullable String defect, Stack stack) {
    public static final Mapping SOUND = new Mapping(null, Stack.PLAIN);

    /** What PT_GNU_STACK asks for. */
    public enum Stack {
        PLAIN,
        EXECUTABLE,
        /** The file has no PT_GNU_STACK. */
        UNSAID
    }
}
