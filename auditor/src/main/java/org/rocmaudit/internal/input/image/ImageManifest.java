package org.rocmaudit.internal.input.image;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Either an image manifest, which has {@code config} and {@code layers}, or an index, which has {@code manifests}. */
record ImageManifest(
        int schemaVersion,
        @Nullable List<Descriptor> manifests,
        @Nullable Descriptor config,
        List<Descriptor> layers,
        Map<String, String> annotations) {}
