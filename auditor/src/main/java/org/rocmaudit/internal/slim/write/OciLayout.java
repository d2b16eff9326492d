package org.rocmaudit.internal.slim.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.bytes.Digest;

/** Writes the result as an OCI image layout with one layer, and with the configuration of the source image. */
final class OciLayout {
    private static final String MEDIA_TYPE_PREFIX = "application/vnd.oci.image.";
    private static final String BLOBS = "/blobs/sha256/";

    private final Staging staging;

    private record Descriptor(
            String mediaType,
            String digest,
            long size,
            @Nullable Map<String, String> annotations) {}

    private record Manifest(int schemaVersion, String mediaType, Descriptor config, List<Descriptor> layers) {}

    private record Index(int schemaVersion, List<Descriptor> manifests) {}

    OciLayout(Staging staging) {
        this.staging = staging;
    }

    void write(String tag, String sourceConfiguration, Sink.Filler filler) throws IOException {
        staging.create(BLOBS, Files::createDirectories);
        MessageDigest tarHash = Digest.engine("sha256");
        MessageDigest gzipHash = Digest.engine("sha256");
        try (OutputStream gzip =
                new GZIPOutputStream(new DigestOutputStream(staging.newFile("/layer"), gzipHash), 1 << 16)) {
            TarSink.writeLayer(new DigestOutputStream(gzip, tarHash), filler);
        }
        String hex = HexFormat.of().formatHex(gzipHash.digest());
        Path stored = staging.create(BLOBS + hex, place -> Files.move(staging.place("/layer"), place));
        Descriptor layer =
                new Descriptor(MEDIA_TYPE_PREFIX + "layer.v1.tar+gzip", "sha256:" + hex, Files.size(stored), null);
        String diffId = "sha256:" + HexFormat.of().formatHex(tarHash.digest());
        Descriptor config = writeBlob("config.v1+json", configuration(sourceConfiguration, diffId), null);
        Descriptor manifest = writeBlob(
                "manifest.v1+json",
                Json.compact(new Manifest(2, MEDIA_TYPE_PREFIX + "manifest.v1+json", config, List.of(layer))),
                Map.of("org.opencontainers.image.ref.name", tag));
        writeFile("/index.json", Json.compact(new Index(2, List.of(manifest))));
        writeFile("/oci-layout", Json.compact(Map.of("imageLayoutVersion", "1.0.0")));
    }

    private Descriptor writeBlob(String type, byte[] content, @Nullable Map<String, String> annotations)
            throws IOException {
        Digest digest = Digest.sha256(content);
        writeFile(BLOBS + digest.hex(), content);
        return new Descriptor(MEDIA_TYPE_PREFIX + type, digest.toString(), content.length, annotations);
    }

    private void writeFile(String path, byte[] content) throws IOException {
        try (OutputStream out = staging.newFile(path)) {
            out.write(content);
        }
    }

    /** Copies the source's configuration, and replaces only its list of layers and their history. */
    private static byte[] configuration(String source, String diffId) throws IOException {
        Map<Object, Object> keys = new LinkedHashMap<>((Map<?, ?>) Json.read(source.getBytes(UTF_8), Map.class));
        keys.keySet().removeIf(key -> key.toString().matches("(?i)rootfs|history"));
        keys.put("rootfs", new TreeMap<>(Map.of("type", "layers", "diff_ids", List.of(diffId))));
        keys.put(
                "history",
                List.of(new TreeMap<>(Map.of("created", "1970-01-01T00:00:00Z", "created_by", "rocm-audit extract"))));
        return Json.compact(keys);
    }
}
