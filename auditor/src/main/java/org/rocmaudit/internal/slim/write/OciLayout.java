package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.compress.Compression;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.process.Workers;

/** Writes the result as an image, into a new OCI layout or beside the images of an existing one. */
final class OciLayout {
    private static final String MEDIA_TYPE_PREFIX = "application/vnd.oci.image.";
    private static final String TAG = "org.opencontainers.image.ref.name";
    private static final String MARKER = "oci-layout";
    private static final String INDEX = "index.json";

    private final Path directory;
    private final String tag;

    private record Descriptor(
            String mediaType,
            String digest,
            long size,
            @Nullable Map<String, String> annotations) {}

    private record Manifest(
            int schemaVersion,
            String mediaType,
            Descriptor config,
            List<Descriptor> layers,
            @Nullable Map<String, String> annotations) {}

    OciLayout(Path directory, String tag) {
        this.directory = directory;
        this.tag = tag;
    }

    boolean exists() {
        return Files.isRegularFile(directory.resolve(MARKER));
    }

    void requireFreeTag() throws IOException {
        for (Object image : imagesIn(readIndex())) {
            if (image instanceof Map<?, ?> keys
                    && keys.get("annotations") instanceof Map<?, ?> annotations
                    && tag.equals(annotations.get(TAG))) {
                throw new UsageException(
                        "the layout " + directory.getFileName() + " has the tag " + tag + " already; choose another");
            }
        }
    }

    /** As a map, so that the keys which other tools wrote are kept. A new layout has no index yet. */
    private Map<Object, Object> readIndex() throws IOException {
        if (Files.notExists(directory.resolve(INDEX))) {
            return new LinkedHashMap<>(Map.of("schemaVersion", 2));
        }
        try {
            return new LinkedHashMap<>(
                    (Map<?, ?>) Json.read(HostFiles.readAllBytes(directory.resolve(INDEX)), Map.class));
        } catch (IOException e) {
            throw Failures.within(directory.getFileName() + "/" + INDEX, e);
        }
    }

    private static List<Object> imagesIn(Map<Object, Object> index) {
        return index.get("manifests") instanceof List<?> images ? new ArrayList<>(images) : new ArrayList<>();
    }

    void write(Staging staging, NewImage image, Sink.Filler filler, Workers workers) throws IOException {
        LayerBlobs blobs = new LayerBlobs(staging, workers);
        List<LayerBlobs.Layer> layers = new ArrayList<>(image.keptLayers().apply(blobs));
        boolean usesZstd = layers.stream().anyMatch(layer -> layer.compression() == Compression.ZSTD);
        layers.add(blobs.write(usesZstd ? Compression.ZSTD : Compression.GZIP, filler));

        Descriptor config = writeBlob(staging, "config.v1+json", image.configurationFor(layers), Map.of());
        List<Descriptor> descriptors = new ArrayList<>();
        for (LayerBlobs.Layer layer : layers) {
            descriptors.add(new Descriptor(
                    mediaTypeOf(layer), layer.digest().toString(), layer.size(), sorted(layer.annotations())));
        }
        Manifest manifest = new Manifest(
                2, MEDIA_TYPE_PREFIX + "manifest.v1+json", config, descriptors, sorted(image.annotations()));
        Descriptor tagged = writeBlob(staging, "manifest.v1+json", Json.compact(manifest), Map.of(TAG, tag));
        staging.publishBy(() -> publish(staging, tagged));
    }

    private static String mediaTypeOf(LayerBlobs.Layer layer) throws BadInputException {
        return MEDIA_TYPE_PREFIX + "layer.v1.tar"
                + switch (layer.compression()) {
                    case NONE -> "";
                    case GZIP, ZSTD -> "+" + Words.label(layer.compression());
                    default ->
                        throw new BadInputException(
                                "an OCI image cannot have a layer in " + Words.label(layer.compression()));
                };
    }

    private static @Nullable Map<String, String> sorted(Map<String, String> annotations) {
        return annotations.isEmpty() ? null : new TreeMap<>(annotations);
    }

    private static Descriptor writeBlob(Staging staging, String type, byte[] content, Map<String, String> annotations)
            throws IOException {
        Digest digest = Digest.sha256(content);
        staging.create(LayerBlobs.pathOf(digest), place -> {
            Files.createDirectories(place.getParent());
            return Files.write(place, content);
        });
        return new Descriptor(MEDIA_TYPE_PREFIX + type, digest.toString(), content.length, sorted(annotations));
    }

    /** Runs that end together take turns. A failure takes back all that this one has added. */
    private void publish(Staging staging, Descriptor manifest) throws IOException {
        Deque<Path> added = new ArrayDeque<>();
        Files.createDirectories(noteIfNew(directory, added));
        Path markerFile = noteIfNew(directory.resolve(MARKER), added);
        try (FileChannel marker = FileChannel.open(markerFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            marker.lock();
            if (Files.exists(directory.resolve(INDEX))) {
                // Another run may have been first, and then the directory and the marker are its own.
                added.clear();
            }
            try {
                if (marker.size() == 0) {
                    marker.write(ByteBuffer.wrap(Json.compact(Map.of("imageLayoutVersion", "1.0.0"))));
                }
                addImage(staging, manifest, added);
            } catch (IOException e) {
                for (Path path : added) {
                    Files.deleteIfExists(path);
                }
                throw e;
            }
        }
    }

    /** The index is written last, so that it never names a blob that is absent. */
    private void addImage(Staging staging, Descriptor manifest, Deque<Path> added) throws IOException {
        if (!exists()) {
            throw new IOException("the layout was removed meanwhile");
        }
        requireFreeTag();
        Map<Object, Object> index = readIndex();
        List<Object> images = imagesIn(index);
        images.add(manifest);
        index.put("manifests", images);
        Path blobs = Files.createDirectories(noteIfNew(directory.resolve("blobs"), added));
        for (Path algorithm : FileTrees.children(staging.place("/blobs"))) {
            Path into = Files.createDirectories(noteIfNew(blobs.resolve(algorithm.getFileName()), added));
            for (Path blob : FileTrees.children(algorithm)) {
                Files.move(blob, noteIfNew(into.resolve(blob.getFileName()), added), StandardCopyOption.ATOMIC_MOVE);
            }
        }
        AtomicFile.write(directory.resolve(INDEX), Json.compact(index));
    }

    private static Path noteIfNew(Path path, Deque<Path> added) {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            added.push(path);
        }
        return path;
    }
}
