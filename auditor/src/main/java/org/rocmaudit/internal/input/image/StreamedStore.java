package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;

/**
 * The parts of any images in an archive that streams past. A manifest can come last, so everything that could be a
 * document or a layer is kept as it passes.
 */
public final class StreamedStore implements ImageStore {
    private static final int MAX_DOCUMENT_SIZE = 4 << 20;
    private static final int MAX_DOCUMENT_DEPTH = 4;

    private final Map<String, byte[]> documents = new HashMap<>();
    private final Map<String, ScannedLayer> layers = new HashMap<>();
    private final Map<String, BadInputException> faults = new HashMap<>();
    private long documentBytes;

    /** Turns one member of a layer into its entry. */
    @FunctionalInterface
    public interface MemberReader {
        Entry read(Entry entry, Cursor content) throws IOException;
    }

    /** Says whether the file could be a manifest or a configuration, and was therefore kept. The cursor does not move. */
    public boolean keepDocument(String path, Cursor content, Limits limits) throws IOException {
        boolean named = ImageFolder.isNamedAsPart(path)
                || (path.endsWith(".json") && PosixPath.components(path).size() <= MAX_DOCUMENT_DEPTH);
        if (!named
                || content.length() > MAX_DOCUMENT_SIZE
                || documentBytes + content.length() > limits.of(Limit.TABLE_SIZE)) {
            return false;
        }
        ByteBuffer head = content.peek(512);
        if (!Binary.text(head, 0, head.limit()).stripLeading().matches("(?s)[\\[{].*") || TarReader.recognises(head)) {
            return false;
        }
        documentBytes += content.length();
        byte[] document = new byte[(int) content.length()];
        content.peekExactly(document.length, path).get(document);
        documents.put(path, document);
        return true;
    }

    /** A fault in it is thrown only when it is asked for. */
    public void keepLayer(String path, Cursor content, FileScanner files, MemberReader members) throws IOException {
        try {
            String algorithm = PosixPath.name(PosixPath.parent(path));
            Digest named = algorithm.matches("sha256|sha512") && path.contains("/blobs/")
                    ? Digest.parse(algorithm + ":" + PosixPath.name(path))
                    : null;
            layers.put(path, ScannedLayer.scan(content, new LayerClaim(path, named, -1, null, true), files, members));
        } catch (BadInputException e) {
            layers.remove(path);
            faults.put(path, e);
        }
    }

    /** The entries of what was kept as a layer, and turned out to be a tar archive of its own. */
    public List<Entry> tarball(String path) throws BadInputException {
        ScannedLayer tar = keptLayer(path);
        if (tar.ending() != TarReader.Ending.END_RECORD) {
            throw TarReader.noEndRecord();
        }
        return tar.entries();
    }

    private ScannedLayer keptLayer(String name) throws BadInputException {
        ScannedLayer layer = layers.get(name);
        if (layer == null) {
            throw faults.getOrDefault(name, LocalStore.absent(name));
        }
        return layer;
    }

    @Override
    public byte[] document(String name) throws IOException {
        byte[] document = documents.get(name);
        if (document == null) {
            throw LocalStore.absent(name);
        }
        return document;
    }

    @Override
    public ScannedLayer layer(LayerClaim claim) throws IOException {
        return claim.verify(keptLayer(claim.name()));
    }

    @Override
    public boolean has(String name) {
        return documents.containsKey(name) || layers.containsKey(name) || faults.containsKey(name);
    }
}
