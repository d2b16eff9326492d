package org.rocmaudit.internal.place.assemble;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.place.Subject;

/** A subject, what a prune list took from it, and for an image the digest of its manifest. */
public record Assembled(
        Subject subject, @Nullable Pruned pruned, @Nullable String manifestDigest) {
    public Assembled(Subject subject, @Nullable Pruned pruned) {
        this(subject, pruned, null);
    }
}
