package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOSupplier;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.image.ImageFolder;
import org.rocmaudit.internal.input.image.ImageStore;
import org.rocmaudit.internal.input.image.StreamedStore;
import org.rocmaudit.internal.input.scan.ArchiveScanner;
import org.rocmaudit.internal.input.scan.FileFormats;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * The members of a tar archive that can be read only once, as from a pipe or a decompressor. Only its end shows whether
 * the tar is an image, a system or a folder of packages. So each archive in it is read as it passes, and the result is
 * kept in case it is asked for.
 */
final class StreamedMembers implements Members {
    private final ReadRequest request;
    private final StreamedStore store = new StreamedStore();
    private final Map<String, ReadRequest.Attempt> opened = new HashMap<>();
    /** False once the tar is known to be something whose archives stay closed, such as a system. */
    private boolean opensArchives;

    private StreamedMembers(ReadRequest request, boolean opensArchives) {
        this.request = request;
        this.opensArchives = opensArchives;
    }

    static Source.Folder scan(Cursor tar, ReadRequest request) throws IOException {
        boolean opensArchives = request.hasNoPrefix() || request.name().prefix().isImage();
        StreamedMembers members = new StreamedMembers(request, opensArchives);
        List<Entry> entries =
                new ArchiveScanner(members::read).scan(tar, request.tools().limits());
        return new Source.Folder(Source.Form.TAR, entries, members);
    }

    private IOSupplier<Entry> read(Entry entry, Cursor content) throws IOException {
        String path = entry.path();
        opensArchives &= !FolderRecogniser.SYSTEM_MARKERS.contains(path);
        boolean mayOpen = opensArchives
                && entry.type() == EntryType.FILE
                && !request.scope().excludes(path);
        if (!mayOpen || store.keepDocument(path, content, request.tools().limits())) {
            return request.files().member(entry, content);
        }
        Unopened format = request.files().archiveAt(path, content).orElse(null);
        // A damaged layer may not look like a tar. It is read as a layer all the same, so that its digest is checked.
        boolean mayBeDamagedLayer =
                format == null && ImageFolder.hasImageFileName(path) && !FileFormats.knows(path, content);
        if (format == Unopened.TAR || mayBeDamagedLayer) {
            readTar(path, content);
        } else if (format != null && format.hidesContent()) {
            ReadRequest inner = request.member(path);
            List<Content> contents = inner.orFailure(() -> inner.open(new Source.Data(content, null)));
            opened.put(path, () -> contents);
        } else {
            return request.files().member(entry, content);
        }
        return () -> format == null
                ? entry
                : Entry.unopened(path, entry.size(), format).withMetadataOf(entry);
    }

    /** Reads an inner tar once, for use either as a layer or as an input. The archives in a layer stay closed. */
    private void readTar(String path, Cursor content) throws IOException {
        Limits limits = request.tools().limits();
        ReadRequest member = request.member(path);
        ReadRequest inner = member.withRereader(
                member.rereader().decompressed(request.files().context()).asTar(limits));
        boolean opensInnerArchives = request.hasNoPrefix()
                && !ImageFolder.hasImageFileName(path)
                && inner.depth() < limits.of(Limit.NESTING);
        StreamedMembers members = new StreamedMembers(inner, opensInnerArchives);
        store.keepLayer(path, content, inner.files(), members::read);
        opened.put(path, () -> inner.open(new Source.Folder(Source.Form.TAR, store.entriesOfPlainTar(path), members)));
    }

    @Override
    public ImageStore store() {
        return store;
    }

    @Override
    public List<Content> open(String path, ReadRequest inner) throws IOException {
        inner.checkDepth();
        ReadRequest.Attempt attempt = opened.get(path);
        if (attempt == null) {
            throw new BadInputException(
                    "it was taken for an image layer, and a stream cannot be read again; unpack the archive around it");
        }
        return attempt.run();
    }
}
