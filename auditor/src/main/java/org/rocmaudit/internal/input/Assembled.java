package org.rocmaudit.internal.input;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Subject;

/** A subject, and what a prune list took from it. */
public record Assembled(Subject subject, @Nullable Pruned pruned) {}
