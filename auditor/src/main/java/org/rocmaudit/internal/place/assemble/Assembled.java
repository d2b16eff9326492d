package org.rocmaudit.internal.place.assemble;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.place.Subject;

/** A subject, and what a prune list took from it. */
public record Assembled(Subject subject, @Nullable Pruned pruned) {}
