package org.rocmaudit.internal.input.place;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * A subject, and where it came from.
 *
 * @param pruned what a prune list took from it
 * @param source null for one that was not read
 * @param layers the very entries from which its tree was built, one list for each of the source's layers
 */
public record PlacedInput(
        Subject subject, @Nullable Pruned pruned, @Nullable Content source, List<Image.Layer> layers) {
    public PlacedInput(Subject subject, @Nullable Pruned pruned) {
        this(subject, pruned, null, List.of());
    }

    public @Nullable String manifestDigest() {
        return source instanceof Content.Unpackaged files
                ? files.manifestDigest().orElse(null)
                : null;
    }
}
