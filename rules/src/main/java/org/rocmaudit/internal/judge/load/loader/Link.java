package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;

/** A name that a process asks for, and the file that answers, if one does. */
public record Link(String name, @Nullable Node file) {}
