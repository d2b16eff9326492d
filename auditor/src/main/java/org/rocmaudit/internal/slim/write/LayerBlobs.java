package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Map;
import org.rocmaudit.internal.input.image.StoredLayers;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.compress.Compression;
import org.rocmaudit.internal.support.process.Workers;

/** Stores the layers of a new image under their digests. */
public final class LayerBlobs {
    private static final String PARTIAL = "/layer";

    private final Staging staging;
    private final Workers workers;

    /** A layer that has been stored. {@code diffId} is the digest of its tar archive, before compression. */
    public record Layer(
            Compression compression, Digest digest, long size, Digest diffId, Map<String, String> annotations) {}

    LayerBlobs(Staging staging, Workers workers) {
        this.staging = staging;
        this.workers = workers;
    }

    /** Copies a layer of the input byte for byte. */
    public Layer copy(StoredLayers.Layer source, Cursor stored) throws IOException {
        Compression compression = Compression.of(stored.peek(16));
        try (OutputStream out = staging.newFile(PARTIAL)) {
            DigestingStream.verified(stored, source.digest(), source.size(), content -> content.transferTo(out));
        }
        return new Layer(compression, source.digest(), keepAs(source.digest()), source.diffId(), source.annotations());
    }

    public Layer write(Compression compression, Sink.Filler filler) throws IOException {
        MessageDigest tarHash = Digest.engine("sha256");
        MessageDigest storedHash = Digest.engine("sha256");
        try (OutputStream file = staging.newFile(PARTIAL);
                OutputStream out =
                        Destination.compressing(new DigestOutputStream(file, storedHash), compression, workers)) {
            TarSink.write(new DigestOutputStream(out, tarHash), filler);
        }
        Digest digest = Digest.finish("sha256", storedHash);
        return new Layer(compression, digest, keepAs(digest), Digest.finish("sha256", tarHash), Map.of());
    }

    /** Gives the blob that was just written its name, and returns its size. */
    private long keepAs(Digest digest) throws IOException {
        return Files.size(staging.create(pathOf(digest), place -> {
            Files.createDirectories(place.getParent());
            return Files.move(staging.place(PARTIAL), place, StandardCopyOption.REPLACE_EXISTING);
        }));
    }

    static String pathOf(Digest digest) {
        return "/blobs/" + digest.algorithm() + "/" + digest.hex();
    }
}
