package org.rocmaudit.internal.input.image;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Digest;

/**
 * What an image's documents state about one layer, to be verified against the layer's bytes.
 *
 * @param digest of the stored, usually compressed bytes; null in the old format of docker save
 * @param size of the stored bytes; negative where it is not stated
 * @param diffId the digest of the uncompressed tar archive
 * @param mayStopAtHeader whether the tar may end where the next header would start. umoci insert writes neither the
 *     last padding nor an end record
 */
public record LayerClaim(
        String name,
        @Nullable Digest digest,
        long size,
        @Nullable Digest diffId,
        boolean mayStopAtHeader) {
    static final long UNKNOWN_SIZE = -1;

    String algorithm() {
        return digest == null ? "sha256" : digest.algorithm();
    }

    Digest shownDigest() {
        return digest != null ? digest : requireNonNull(diffId);
    }

    /** A diff ID is also the stored digest of the uncompressed layer, so it is hashed again to keep the two apart. */
    private Digest cacheKey() {
        return digest != null ? digest : Digest.sha256(("diff ID " + diffId).getBytes(StandardCharsets.UTF_8));
    }

    void verifyStored(Digest actual, long actualSize) throws BadInputException {
        if (size >= 0 && actualSize != size) {
            throw new BadInputException((actualSize < size ? "truncated" : "wrong size") + ": expected " + size
                    + " bytes, found " + actualSize);
        }
        if (digest != null) {
            digest.verify(actual);
        }
    }

    ScannedLayer verify(ScannedLayer layer) throws BadInputException {
        verifyStored(layer.digest(), layer.size());
        if (diffId != null && diffId.algorithm().equals(layer.diffId().algorithm())) {
            diffId.verify(layer.diffId());
        }
        if (layer.ending() == TarReader.Ending.AT_HEADER && !mayStopAtHeader) {
            throw TarReader.noEndRecord();
        }
        return layer;
    }

    ScannedLayer read(Blob blob, ReadTools tools) throws IOException {
        return verify(tools.cache().getOrRead(cacheKey(), blob, ScannedLayer.class, () -> {
            try (InputStream stored = blob.open()) {
                return ScannedLayer.scan(stored, this, tools.files());
            }
        }));
    }
}
