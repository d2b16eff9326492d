package org.rocmaudit.internal.read.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.EntryType;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Digest;
import org.rocmaudit.internal.io.Limit;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.io.compress.Compression;
import org.rocmaudit.internal.read.cache.Blob;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.read.scan.FileScanner;
import org.rocmaudit.internal.read.scan.TarReader;

/**
 * A tar archive that may turn out to be an image. The manifest can come last, so in a stream everything that could be
 * a layer is scanned as it passes.
 */
public final class ImageArchive implements ImageStore {
    private static final int MAX_DEPTH = 3;
    private static final int MAX_DOCUMENT = 4 << 20;

    private final ReadTools reader;
    private final Map<String, byte[]> documents = new HashMap<>();
    private final Map<String, ScannedLayer> layers = new HashMap<>();
    private final Map<String, BadInputException> faults = new HashMap<>();
    private final Map<String, Blob> parts = new HashMap<>();
    private final Map<String, String> links = new HashMap<>();
    private final List<Entry> entries = new ArrayList<>();
    private long documentBytes;

    private ImageArchive(ReadTools reader) {
        this.reader = reader;
    }

    /** With the path of an uncompressed archive, layers are only located, to be read later in parallel. */
    public static ImageArchive read(Cursor tar, @Nullable Path file, ReadTools reader) throws IOException {
        ImageArchive archive = new ImageArchive(reader);
        TarReader.read(tar, reader.limits(), (entry, content) -> archive.accept(entry, content, file, tar.position()));
        return archive;
    }

    private void accept(Entry entry, Cursor content, @Nullable Path file, long offset) throws IOException {
        String path = entry.path();
        boolean nearTop = PosixPath.components(path).size() <= MAX_DEPTH;
        if (entry.type() != EntryType.FILE) {
            entries.add(entry);
            if (nearTop && entry.link() != null) {
                boolean relative = entry.type() == EntryType.SYMLINK;
                links.put(path, PosixPath.clean((relative ? PosixPath.parent(path) + "/" : "") + entry.link()));
            }
        } else if (nearTop && keepPart(path, content, file, offset)) {
            entries.add(entry);
        } else {
            entries.add(reader.files().scan(path, content));
        }
    }

    private boolean keepPart(String path, Cursor content, @Nullable Path file, long offset) throws IOException {
        boolean blob = path.startsWith("/blobs/sha") || path.startsWith("/sha256:");
        ByteBuffer head = content.peek(512);
        if (FileScanner.recognises(head)) {
            return false;
        }
        if ((blob || path.endsWith(".json"))
                && content.length() <= MAX_DOCUMENT
                && Binary.text(head, 0, head.limit()).stripLeading().matches("(?s)[\\[{].*")) {
            documentBytes += content.length();
            return documentBytes <= reader.limits().of(Limit.TABLE_SIZE)
                    && documents.put(path, content.readAllBytes()) == null;
        }
        boolean layerShaped = Compression.of(head) != Compression.NONE || TarReader.recognises(head);
        if (!blob && !(layerShaped && (path.contains(".tar") || path.endsWith(".tgz")))) {
            return false;
        }
        if (file != null) {
            parts.put(path, Blob.of(file, offset, content.length(), reader.progress()::advance));
            return true;
        }
        try {
            Digest named = path.startsWith("/blobs/sha")
                    ? Digest.parse(path.substring("/blobs/".length()).replace('/', ':'))
                    : null;
            layers.put(path, ScannedLayer.scan(content, new LayerClaim(path, named, -1, null, true), reader.files()));
        } catch (BadInputException e) {
            // It matters only if the chosen image uses it.
            faults.put(path, e);
        }
        return true;
    }

    public boolean isImage() {
        byte[] saved = documents.get("/manifest.json");
        return (saved != null && Names.decode(saved).contains("\"Layers\""))
                || entries.stream()
                        .anyMatch(entry -> entry.path().equals("/oci-layout")
                                || entry.path().startsWith("/blobs/sha256/")
                                || entry.path().matches("/[0-9a-f]{64}(/layer)?\\.tar"));
    }

    public Image image(ImageChoice choice) throws IOException {
        return new ImageReader(this, reader, choice).readLayout();
    }

    /** The archive as a plain tree. */
    public List<Entry> entries() {
        return entries;
    }

    @Override
    public byte[] document(String name) throws IOException {
        byte[] document = documents.get(links.getOrDefault(name, name));
        if (document == null) {
            throw LocalStore.absent(name);
        }
        return document;
    }

    @Override
    public ScannedLayer layer(LayerClaim claim) throws IOException {
        String name = links.getOrDefault(claim.name(), claim.name());
        Blob part = parts.get(name);
        if (part != null) {
            return claim.read(part, reader);
        }
        ScannedLayer layer = layers.get(name);
        if (layer == null) {
            throw faults.getOrDefault(name, LocalStore.absent(name));
        }
        return claim.verify(layer);
    }

    @Override
    public boolean has(String name) {
        return documents.containsKey(name);
    }
}
