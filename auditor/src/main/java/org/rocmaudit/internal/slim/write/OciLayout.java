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

/** Writes an image of one layer, with the configuration of its source. */
final class OciLayout {

    private static final String TYPE = "application/vnd.oci.image.";
    private static final String BLOBS = "/blobs/sha256/";

    private final Staging staging;

    private record Blob(
            String mediaType,
            String digest,
            long size,
            @Nullable Map<String, String> annotations) {}

    private record Manifest(int schemaVersion, String mediaType, Blob config, List<Blob> layers) {}

    private record Index(int schemaVersion, List<Blob> manifests) {}

    OciLayout(Staging staging) {
        this.staging = staging;
    }

    void write(String tag, String sourceConfiguration, Sink.Filler filler) throws IOException {
        staging.create(BLOBS, Files::createDirectories);
        MessageDigest plain = Digest.engine("sha256");
        MessageDigest packed = Digest.engine("sha256");
        try (OutputStream gzip =
                new GZIPOutputStream(new DigestOutputStream(staging.newFile("/layer"), packed), 1 << 16)) {
            TarSink.write(new DigestOutputStream(gzip, plain), true, filler);
        }
        String hex = HexFormat.of().formatHex(packed.digest());
        Path stored = staging.create(BLOBS + hex, place -> Files.move(staging.place("/layer"), place));
        Blob layer = new Blob(TYPE + "layer.v1.tar+gzip", "sha256:" + hex, Files.size(stored), null);
        Blob config = blob(
                "config.v1+json",
                configuration(sourceConfiguration, "sha256:" + HexFormat.of().formatHex(plain.digest())),
                null);
        Blob manifest = blob(
                "manifest.v1+json",
                Json.compact(new Manifest(2, TYPE + "manifest.v1+json", config, List.of(layer))),
                Map.of("org.opencontainers.image.ref.name", tag));
        file("/index.json", Json.compact(new Index(2, List.of(manifest))));
        file("/oci-layout", Json.compact(Map.of("imageLayoutVersion", "1.0.0")));
    }

    private Blob blob(String type, byte[] content, @Nullable Map<String, String> annotations) throws IOException {
        Digest digest = Digest.sha256(content);
        file(BLOBS + digest.hex(), content);
        return new Blob(TYPE + type, digest.toString(), content.length, annotations);
    }

    private void file(String path, byte[] content) throws IOException {
        try (OutputStream out = staging.newFile(path)) {
            out.write(content);
        }
    }

    /** Everything stays but the list of layers and their history. */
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
