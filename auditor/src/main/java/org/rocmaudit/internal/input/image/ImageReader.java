package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
import org.rocmaudit.internal.support.process.Workers;

/** Chooses one image from a store, verifies its documents and reads its layers. */
public final class ImageReader {
    private final ImageStore store;
    private final Rereader blobs;
    private final ReadTools tools;
    private final ImageChoice choice;

    private record Configuration(ImageConfig parsed, String text) {
        Configuration(ImageConfig parsed, byte[] json) throws IOException {
            this(parsed, Names.ofTextFile(json));
        }
    }

    /** An entry of the manifest.json that docker save writes. */
    private record SavedImage(String config, List<String> repoTags, List<String> layers) {}

    /** {@code blobs} reads the store's layers again, by their names. */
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
        return Names.decode(json).stripLeading().startsWith("{")
                ? read("/manifest.json", json)
                : readDockerSave(List.of(parse("/manifest.json", json, SavedImage[].class)));
    }

    Image read(String name, byte[] manifest) throws IOException {
        return read(
                parse(name, manifest, ImageManifest.class),
                Digest.sha256(manifest).toString(),
                choice.reference(),
                0);
    }

    static <T> T parse(String name, byte[] json, Class<T> type) throws IOException {
        try {
            return Json.read(json, type);
        } catch (BadInputException e) {
            throw e.within(PosixPath.name(name));
        }
    }

    private Image read(ImageManifest manifest, String digest, String reference, int depth) throws IOException {
        if (manifest.manifests() != null) {
            tools.limits().check(Limit.NESTING, depth, "the depth of indexes in indexes");
            Descriptor chosen = choice.choose(manifest.manifests(), reference, store);
            return read(
                    verified(chosen, true, json -> Json.read(json, ImageManifest.class)),
                    chosen.digest(),
                    "",
                    depth + 1);
        }
        if (manifest.schemaVersion() == 1) {
            throw new BadInputException("manifests of schema 1 are not supported");
        }
        if (manifest.config() == null || manifest.layers().isEmpty()) {
            throw new BadInputException(
                    "the manifest has no " + (manifest.layers().isEmpty() ? "layers" : "configuration"));
        }
        Configuration configuration =
                verified(manifest.config(), false, json -> new Configuration(Json.read(json, ImageConfig.class), json));
        ImageConfig config = configuration.parsed();
        List<LayerClaim> claims = new ArrayList<>();
        for (Descriptor layer : manifest.layers()) {
            claims.add(new LayerClaim(
                    layer.blobName(),
                    layer.parsedDigest(),
                    layer.size(),
                    diffId(config, claims.size(), manifest.layers().size()),
                    config.isFromUmoci(claims.size())));
        }
        return readLayers(claims, configuration, digest);
    }

    private <T> T verified(Descriptor descriptor, boolean isManifest, Workers.Task<byte[], T> parser)
            throws IOException {
        try {
            byte[] json = isManifest ? store.manifest(descriptor) : store.document(descriptor.blobName());
            descriptor.parsedDigest().verify(json);
            return parser.apply(json);
        } catch (IOException e) {
            throw Failures.within((isManifest ? "manifest " : "configuration ") + descriptor.digest(), e);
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
                .filter(image -> reference.isEmpty()
                        || image.repoTags().stream()
                                .anyMatch(tag ->
                                        ("/" + tag).endsWith("/" + reference) || ImageName.areSame(tag, reference)))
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
        Optional<Digest> named = digestInName(configName);
        if (named.isPresent()) {
            named.get().verify(json);
        }
        ImageConfig config = parse(configName, json, ImageConfig.class);
        if (saved.layers().isEmpty() || config.diffIds().isEmpty()) {
            throw new BadInputException("the manifest has no layers, or its configuration no digests for them");
        }
        List<LayerClaim> claims = new ArrayList<>();
        for (String layer : saved.layers()) {
            claims.add(new LayerClaim(
                    PosixPath.clean(layer),
                    null,
                    -1,
                    diffId(config, claims.size(), saved.layers().size()),
                    config.isFromUmoci(claims.size())));
        }
        return readLayers(claims, new Configuration(config, json), null);
    }

    private static Optional<Digest> digestInName(String path) {
        String hex = PosixPath.name(path).replace(".json", "").replace("sha256:", "");
        return hex.matches("[0-9a-f]{64}") ? Optional.of(new Digest("sha256", hex)) : Optional.empty();
    }

    private Image readLayers(List<LayerClaim> claims, Configuration configuration, @Nullable String digest)
            throws IOException {
        ImageConfig config = configuration.parsed();
        choice.requirePlatform(config.platform());
        List<LayerClaim> distinct = claims.stream().distinct().toList();
        List<ScannedLayer> scanned = tools.workers().map(distinct, LayerClaim::size, claim -> {
            try {
                return store.layer(claim);
            } catch (IOException e) {
                throw Failures.within("layer " + (claims.indexOf(claim) + 1) + " (" + claim.key() + ")", e);
            }
        });
        List<Image.Layer> layers = new ArrayList<>();
        for (LayerClaim claim : claims) {
            layers.add(new Image.Layer(
                    config.describeLayer(layers.size()),
                    scanned.get(distinct.indexOf(claim)).entries()));
        }
        return new Image(
                layers,
                config.architecture(),
                config.environment(),
                config.launch(),
                digest,
                configuration.text(),
                new LayerRereader(claims, blobs, tools));
    }
}
