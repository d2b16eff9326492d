package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * What a file's headers mean to the kernel and to ld.so.
 *
 * @param defect why it cannot be mapped, if it cannot
 */
public record Mapping(@Nullable String defect, Stack stack) {
    public static final Mapping SOUND = new Mapping(null, Stack.PLAIN);

    /** What PT_GNU_STACK asks for. */
    public enum Stack {
        PLAIN,
        EXECUTABLE,
        UNSAID
    }
}
