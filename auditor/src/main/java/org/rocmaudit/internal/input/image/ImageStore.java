package org.rocmaudit.internal.input.image;

import java.io.IOException;

/** Supplies an image's JSON documents and layers by their names in an OCI layout, such as /blobs/sha256/HEX. */
public interface ImageStore {
    byte[] document(String name) throws IOException;

    ScannedLayer layer(LayerClaim claim) throws IOException;

    boolean has(String name);

    default byte[] manifest(Descriptor descriptor) throws IOException {
        return document(descriptor.blobName());
    }
}
