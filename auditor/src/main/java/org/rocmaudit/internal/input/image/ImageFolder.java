package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.Names;

/** An image in one directory of a store: an OCI layout, the output of docker save, or skopeo's dir: layout. */
public final class ImageFolder implements ImageStore {
    /** The names that the files of these layouts have. */
    private static final Pattern LAYOUT_FILE = Pattern.compile(
            "/(oci-layout|index\\.json|manifest\\.json|blobs/sha[0-9]+/[^/]+|(sha256:)?[0-9a-f]{64}(/layer\\.tar|\\.[a-z.]+)?)$");
    /** The names that prove an image. A file called index.json or manifest.json could be anything. */
    private static final Pattern ONLY_IN_IMAGES =
            Pattern.compile("/(oci-layout|blobs/sha256/[0-9a-f]{64}|[0-9a-f]{64}(/layer)?\\.tar)$");

    private static final String MANIFEST = "/manifest.json";

    private final ImageStore store;
    private final String directory;
    private final Map<String, String> linkTargets = new HashMap<>();
    private final Set<String> locatedPaths = ConcurrentHashMap.newKeySet();

    private ImageFolder(ImageStore store, String directory, List<Entry> entries) {
        this.store = store;
        this.directory = directory;
        for (Entry entry : entries) {
            if (entry.link() != null) {
                String from = entry.type() == EntryType.SYMLINK ? PosixPath.parent(entry.path()) + "/" : "";
                linkTargets.put(entry.path(), PosixPath.clean(from + entry.link()));
            }
        }
    }

    public static ImageFolder atTop(ImageStore store, List<Entry> entries) {
        return new ImageFolder(store, "", entries);
    }

    /** Finds every directory that holds an image, whole or damaged. */
    public static List<ImageFolder> findAll(List<Entry> entries, ImageStore store) {
        SortedSet<String> directories = new TreeSet<>();
        Set<String> versionFiles = entries.stream()
                .map(Entry::path)
                .filter(path -> path.endsWith("/version"))
                .collect(Collectors.toSet());
        for (Entry entry : entries) {
            String path = entry.path();
            String parent = path.substring(0, path.lastIndexOf('/'));
            Matcher imageFile = ONLY_IN_IMAGES.matcher(path);
            if (imageFile.find()) {
                directories.add(path.substring(0, imageFile.start()));
            } else if (path.endsWith(MANIFEST) && isImageManifest(path, store)) {
                directories.add(parent);
            } else if (versionFiles.contains(parent + "/version")
                    && PosixPath.name(path).matches("[0-9a-f]{64}")) {
                // A blob beside a file called "version" shows skopeo's layout, even if the manifest is missing.
                directories.add(parent);
            }
        }
        return directories.stream()
                .map(directory -> new ImageFolder(store, directory, entries))
                .toList();
    }

    private static boolean isImageManifest(String path, ImageStore store) {
        try {
            String json = Names.decode(store.document(path));
            return json.contains("\"Layers\"") || (json.contains("\"schemaVersion\"") && json.contains("\"sha256:"));
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Whether the path looks like that of an image's index, manifest, configuration or layer. */
    public static boolean hasImageFileName(String path) {
        return LAYOUT_FILE.matcher(path).find();
    }

    /** The image's directory within the store, or "" for the store's root. */
    public String directory() {
        return directory;
    }

    /** False if the image has no index or manifest, and was recognised only by the names of its layers. */
    public boolean hasDocuments() {
        return has("/index.json") || has(MANIFEST);
    }

    public Image read(ReadTools tools, ImageChoice choice, Rereader folder) throws IOException {
        Rereader blobs = (wanted, visitor) -> {
            Map<Rereader.Member, Rereader.Member> blobsByPath = new HashMap<>();
            wanted.forEach(blob -> blobsByPath.put(new Rereader.Member(0, locate(blob.path())), blob));
            folder.read(
                    blobsByPath.keySet(),
                    (place, content) -> visitor.file(Objects.requireNonNull(blobsByPath.get(place)), content));
        };
        return new ImageReader(this, blobs, tools, choice).readLayout();
    }

    /** Whether a file belongs to the image, or only lies beside it. Call this after {@link #read}. */
    public boolean owns(Entry entry) {
        String path = entry.path();
        boolean couldBePart = !entry.isAuditable() && entry.whyUnopened().orElse(Unopened.TAR) == Unopened.TAR;
        return locatedPaths.contains(path) || (couldBePart && hasLayoutName(path));
    }

    private boolean hasLayoutName(String path) {
        return path.startsWith(directory + "/")
                && LAYOUT_FILE.matcher(path.substring(directory.length())).matches();
    }

    /** Maps a name in an OCI layout to a path in the store. skopeo keeps /blobs/sha256/HEX as /HEX. */
    private String locate(String name) {
        String bare = "/" + PosixPath.name(name);
        List<String> candidates =
                name.startsWith("/blobs/") ? List.of(name, bare + ".manifest.json", bare) : List.of(name);
        String path = candidates.stream()
                .map(candidate -> directory + candidate)
                .map(candidate -> store.has(candidate) ? candidate : linkTargets.getOrDefault(candidate, candidate))
                .filter(store::has)
                .findFirst()
                .orElse(directory + name);
        locatedPaths.add(path);
        return path;
    }

    @Override
    public byte[] document(String name) throws IOException {
        return store.document(locate(name));
    }

    @Override
    public ScannedLayer layer(LayerClaim claim) throws IOException {
        return store.layer(new LayerClaim(
                locate(claim.name()), claim.digest(), claim.size(), claim.diffId(), claim.mayStopAtHeader()));
    }

    @Override
    public boolean has(String name) {
        return store.has(locate(name));
    }
}
