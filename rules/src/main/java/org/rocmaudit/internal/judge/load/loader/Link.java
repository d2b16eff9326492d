package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;

/** A library name that a process requests, and the file that it resolves to; null if it is not found. */
public record Link(String name, @Nullable Node file) {}
