package org.rocmaudit.internal.input.place;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * A subject that is ready to be judged, with the input that it was built from.
 *
 * @param pruned what {@code --without} took from its tree; null without that option
 * @param source null if the input could not be read
 * @param layers the entries that went into its tree, as the same objects, in one list for each layer of the source
 */
public record PlacedInput(
        Subject subject, @Nullable Pruned pruned, @Nullable Content source, List<Image.Layer> layers) {
    public PlacedInput(Subject subject, @Nullable Pruned pruned) {
        this(subject, pruned, null, List.of());
    }

    public @Nullable String manifestDigest() {
        return source instanceof Content.Layered layered ? layered.image().manifestDigest() : null;
    }
}
