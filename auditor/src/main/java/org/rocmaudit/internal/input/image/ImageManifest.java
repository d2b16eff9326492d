package org.rocmaudit.internal.input.image;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An image manifest or an index; which one shows in the keys that it has. */
record ImageManifest(
        int schemaVersion,
        @Nullable List<Descriptor> manifests,
        @Nullable Descriptor config,
        List<Descriptor> layers) {}
