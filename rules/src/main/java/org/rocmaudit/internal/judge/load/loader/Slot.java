package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.Nullable;

/** A name or file that a process loads at most once. It is shared, and belongs to one process at a time. */
final class Slot {
    @Nullable
    LoadedObject occupant;
}
