package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Digest;

/** Chooses one image from a store, verifies its documents and reads its layers. */
public final class ImageReader {
    private final ImageStore store;
    private final Rereader blobs;
    private final ReadTools tools;
    private final ImageChoice choice;

    private record Configuration(ImageConfig parsed, String text) {
        Configuration(ImageConfig parsed, byte[] json) throws IOException {
            this(parsed, Names.decodeTextFile(json));
        }
    }

    /** An entry of the manifest.json that docker save writes. */
    private record SavedImage(String config, List<String> repoTags, List<String> layers) {
        boolean isNamed(String reference) {
            return repoTags.stream()
                    .anyMatch(tag -> ("/" + tag).endsWith("/" + reference) || ImageName.areSame(tag, reference));
        }
    }

    /** {@code blobs} reads a stored layer a second time, by its name in the store. */
    ImageReader(ImageStore store, Rereader blobs, ReadTools tools, ImageChoice choice) {
        this.blobs = blobs;
        this.store = store;
        this.tools = tools;
        this.choice = choice;
    }

    Image readLayout() throws IOException {
        if (store.has("/index.json")) {
            return read("/index.json", store.document("/index.json"));
        }
        if (!store.has("/manifest.json")) {
            throw new BadInputException("not an image: it has neither index.json nor manifest.json");
        }
        byte[] json = store.document("/manifest.json");
        // skopeo's manifest.json is an object, and that of docker save is an array.
        return Names.decode(json).stripLeading().startsWith("{")
                ? read("/manifest.json", json)
                : readDockerSave(List.of(parse("/manifest.json", json, SavedImage[].class)));
    }

    Image read(String name, byte[] manifest) throws IOException {
        String digest = Digest.sha256(manifest).toString();
        return readManifest(parse(name, manifest, ImageManifest.class), digest, choice.reference(), 0);
    }

    private static <T> T parse(String name, byte[] json, Class<T> type) throws IOException {
        try {
            return Json.read(json, type);
        } catch (BadInputException e) {
            throw e.within(PosixPath.name(name));
        }
    }

    /** Follows indexes down to one image. The reference chooses only in the outermost index. */
    private Image readManifest(ImageManifest manifest, String digest, String reference, int depth) throws IOException {
        if (manifest.manifests() != null) {
            tools.limits().check(Limit.NESTING, depth, "the depth of indexes in indexes");
            Descriptor chosen = choice.choose(manifest.manifests(), reference, store);
            return readManifest(fetchManifest(chosen), chosen.digest(), "", depth + 1);
        }
        if (manifest.schemaVersion() == 1) {
            throw new BadInputException("manifests of schema 1 are not supported");
        }
        if (manifest.config() == null || manifest.layers().isEmpty()) {
            throw new BadInputException(
                    "the manifest has no " + (manifest.layers().isEmpty() ? "layers" : "configuration"));
        }
        Configuration configuration = fetchConfiguration(manifest.config());
        ImageConfig config = configuration.parsed();
        List<LayerClaim> claims = new ArrayList<>();
        for (Descriptor layer : manifest.layers()) {
            int index = claims.size();
            claims.add(new LayerClaim(
                    layer.blobName(),
                    layer.parsedDigest(),
                    layer.size(),
                    diffId(config, index, manifest.layers().size()),
                    config.isFromUmoci(index)));
        }
        return readLayers(claims, configuration, digest, manifest);
    }

    private ImageManifest fetchManifest(Descriptor descriptor) throws IOException {
        try {
            byte[] json = store.manifest(descriptor);
            descriptor.parsedDigest().verify(json);
            return Json.read(json, ImageManifest.class);
        } catch (IOException e) {
            throw Failures.within("manifest " + descriptor.digest(), e);
        }
    }

    private Configuration fetchConfiguration(Descriptor descriptor) throws IOException {
        try {
            byte[] json = store.document(descriptor.blobName());
            descriptor.parsedDigest().verify(json);
            return new Configuration(Json.read(json, ImageConfig.class), json);
        } catch (IOException e) {
            throw Failures.within("configuration " + descriptor.digest(), e);
        }
    }

    private static @Nullable Digest diffId(ImageConfig config, int index, int layers) throws BadInputException {
        if (config.diffIds().isEmpty()) {
            return null;
        }
        if (config.diffIds().size() != layers) {
            throw new BadInputException("the manifest has " + Words.count(layers, "layer")
                    + ", but the configuration lists " + config.diffIds().size());
        }
        return Digest.parse(config.diffIds().get(index));
    }

    private Image readDockerSave(List<SavedImage> images) throws IOException {
        String reference = choice.reference();
        List<SavedImage> matching = images.stream()
                .filter(image -> reference.isEmpty() || image.isNamed(reference))
                .toList();
        if (matching.size() != 1) {
            throw ImageChoice.noSingleMatch(
                    matching.size(),
                    images.stream()
                            .map(image -> String.join(" ", image.repoTags()))
                            .toList());
        }
        SavedImage saved = matching.get(0);
        String configName = PosixPath.clean(saved.config());
        byte[] json = store.document(configName);
        verifyDigestInName(configName, json);
        ImageConfig config = parse(configName, json, ImageConfig.class);
        if (saved.layers().isEmpty() || config.diffIds().isEmpty()) {
            throw new BadInputException("the manifest has no layers, or its configuration no digests for them");
        }
        List<LayerClaim> claims = new ArrayList<>();
        for (String layer : saved.layers()) {
            int index = claims.size();
            Digest diffId = diffId(config, index, saved.layers().size());
            claims.add(new LayerClaim(
                    PosixPath.clean(layer), null, LayerClaim.UNKNOWN_SIZE, diffId, config.isFromUmoci(index)));
        }
        return readLayers(claims, new Configuration(config, json), null, null);
    }

    /** docker save names a configuration by its digest, as in HEX.json. */
    private static void verifyDigestInName(String path, byte[] json) throws BadInputException {
        String hex = PosixPath.name(path).replace(".json", "").replace("sha256:", "");
        if (hex.matches("[0-9a-f]{64}")) {
            new Digest("sha256", hex).verify(json);
        }
    }

    /** The old format of docker save has neither a manifest nor its digest. */
    private Image readLayers(
            List<LayerClaim> claims,
            Configuration configuration,
            @Nullable String digest,
            @Nullable ImageManifest manifest)
            throws IOException {
        ImageConfig config = configuration.parsed();
        choice.requirePlatform(config.platform());
        // An image may list one layer several times, and that layer is read only once.
        List<LayerClaim> distinct = claims.stream().distinct().toList();
        List<ScannedLayer> scanned = tools.workers().map(distinct, LayerClaim::size, claim -> {
            try {
                return store.layer(claim);
            } catch (IOException e) {
                throw Failures.within("layer " + (claims.indexOf(claim) + 1) + " (" + claim.shownDigest() + ")", e);
            }
        });
        List<Image.Layer> layers = new ArrayList<>();
        List<StoredLayers.Layer> stored = new ArrayList<>();
        for (LayerClaim claim : claims) {
            int index = layers.size();
            ScannedLayer layer = scanned.get(distinct.indexOf(claim));
            layers.add(
                    new Image.Layer(config.describeLayer(index), layer.digest().toString(), layer.entries()));
            Map<String, String> annotations =
                    manifest == null ? Map.of() : manifest.layers().get(index).annotations();
            stored.add(new StoredLayers.Layer(claim, layer.digest(), layer.diffId(), layer.size(), annotations));
        }
        return new Image(
                layers,
                config.architecture(),
                config.environment(),
                config.launch(),
                digest,
                configuration.text(),
                manifest == null ? Map.of() : manifest.annotations(),
                new StoredLayers(stored, blobs, tools));
    }
}
