package org.rocmaudit.internal.input.image;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.Launch;

/**
 * An image as facts: its layers, base first, its architecture, its environment and its command.
 *
 * @param manifestDigest null for the old format of docker save, which keeps no registry manifest
 * @param configuration the whole JSON document
 */
public record Image(
        List<Layer> layers,
        String architecture,
        Map<String, String> environment,
        Launch launch,
        @Nullable String manifestDigest,
        String configuration,
        Rereader again) {
    /** One layer's entries, whiteouts included, and how to name it in a finding. */
    public record Layer(@Nullable String description, List<Entry> entries) {}
}
