package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.input.scan.ArchiveScanner;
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
 * An image store over an archive that can be read only once, such as a pipe. The manifest may come last, so every
 * member that could be a document is kept, and every one that could be a layer is scanned, as it passes.
 */
public final class StreamedStore implements ImageStore {
    private static final int MAX_DOCUMENT_SIZE = 4 << 20;
    private static final int MAX_DOCUMENT_DEPTH = 4;

    private final Map<String, byte[]> documents = new HashMap<>();
    private final Map<String, ScannedLayer> layers = new HashMap<>();
    private final Map<String, BadInputException> faults = new HashMap<>();
    private long documentBytes;

    /** Keeps the file if it could be a manifest or configuration, and says whether it did. The cursor does not move. */
    public boolean keepDocument(String path, Cursor content, Limits limits) throws IOException {
        boolean hasDocumentName = ImageFolder.hasImageFileName(path)
                || (path.endsWith(".json") && PosixPath.components(path).size() <= MAX_DOCUMENT_DEPTH);
        boolean fitsInMemory = content.length() <= MAX_DOCUMENT_SIZE
                && documentBytes + content.length() <= limits.of(Limit.TABLE_SIZE);
        if (!hasDocumentName || !fitsInMemory) {
            return false;
        }
        ByteBuffer head = content.peek(512);
        boolean startsLikeJson =
                Binary.text(head, 0, head.limit()).stripLeading().matches("(?s)[\\[{].*");
        if (!startsLikeJson || TarReader.recognises(head)) {
            return false;
        }
        documentBytes += content.length();
        byte[] document = new byte[(int) content.length()];
        content.peekExactly(document.length, path).get(document);
        documents.put(path, document);
        return true;
    }

    /** Scans a possible layer. If it is damaged, that is thrown only later, when a manifest turns out to need it. */
    public void keepLayer(String path, Cursor content, FileScanner files, ArchiveScanner.MemberReader members)
            throws IOException {
        try {
            String algorithm = PosixPath.name(PosixPath.parent(path));
            Digest digestInName = algorithm.matches("sha256|sha512") && path.contains("/blobs/")
                    ? Digest.parse(algorithm + ":" + PosixPath.name(path))
                    : null;
            LayerClaim claim =
                    new LayerClaim(path, digestInName, LayerClaim.UNKNOWN_SIZE, null, /* mayStopAtHeader= */ true);
            layers.put(path, ScannedLayer.scan(content, claim, files, members));
        } catch (BadInputException e) {
            layers.remove(path);
            faults.put(path, e);
        }
    }

    /** The entries of a file that {@link #keepLayer} scanned, but that turned out to be an ordinary tar archive. */
    public List<Entry> entriesOfPlainTar(String path) throws BadInputException {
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
