package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.Nullable;

/**
 * Says which object the current process has loaded for one library name or one file. Each request points at its slot,
 * so asking "is it loaded already?" costs no hash lookup. All processes share the slots, and {@link LoadOrder} empties
 * them after each.
 */
final class Slot {
    @Nullable
    LoadedObject occupant;
}
