package org.rocmaudit.internal.input.image;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.Launch;

/**
 * A container image that has been read: its layers, base first, and its configuration.
 *
 * @param manifestDigest null for the old format of docker save, which keeps no registry manifest
 * @param configuration the whole JSON document
 * @param annotations those of its manifest
 */
public record Image(
        List<Layer> layers,
        String architecture,
        Map<String, String> environment,
        Launch launch,
        @Nullable String manifestDigest,
        String configuration,
        Map<String, String> annotations,
        StoredLayers stored) {
    /** One layer's entries, whiteouts included. Findings name the layer by its description. */
    public record Layer(
            @Nullable String description, @Nullable String digest, List<Entry> entries) {
        /** All the files of an input that is no image. */
        public Layer(List<Entry> entries) {
            this(null, null, entries);
        }

        public Layer with(List<Entry> changed) {
            return new Layer(description, digest, changed);
        }
    }
}
