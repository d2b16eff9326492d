package org.rocmaudit.internal.input.image;

import java.io.IOException;

/** Where an image's documents and layers are, by their names in an OCI layout. */
public interface ImageStore {
    byte[] document(String name) throws IOException;

    ScannedLayer layer(LayerClaim claim) throws IOException;

    boolean has(String name);

    default byte[] manifest(Descriptor descriptor) throws IOException {
        return document(descriptor.blobName());
    }
}
