package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * The members of a tar archive that passes only once. What the archive is shows only at its end, so each archive in it
 * is opened as it passes, in case that is wanted.
 */
final class StreamedMembers implements Members {
    private final ReadRequest request;
    private final StreamedStore store = new StreamedStore();
    private final Map<String, ReadRequest.Attempt> opened = new HashMap<>();
    private boolean mayHoldInputs;

    StreamedMembers(ReadRequest request, boolean mayHoldInputs) {
        this.request = request;
        this.mayHoldInputs = mayHoldInputs;
    }

    Entry read(Entry entry, Cursor content) throws IOException {
        String path = entry.path();
        mayHoldInputs &= !FolderRecogniser.SYSTEM_MARKERS.contains(path);
        if (entry.type() != EntryType.FILE || !mayHoldInputs || request.scope().excludes(path)) {
            return ArchiveScanner.member(entry, content, request.files());
        }
        if (store.keepDocument(path, content, request.tools().limits())) {
            return ArchiveScanner.member(entry, content, request.files());
        }
        Unopened format = request.files().archiveAt(path, content).orElse(null);
        boolean part = ImageFolder.isNamedAsPart(path);
        ReadRequest inner = request.member(path);
        // A damaged layer is no tar archive any more, and its digest should say so.
        if (format == Unopened.TAR || (part && format == null && !FileFormats.knows(path, content))) {
            readTar(path, content, inner, part);
        } else if (format != null && format.isArchive()) {
            List<Content> contents = inner.orFailure(() -> inner.open(new Source.Data(content, null)));
            opened.put(path, () -> contents);
        } else {
            return ArchiveScanner.member(entry, content, request.files());
        }
        return format == null
                ? entry
                : Entry.unopened(path, entry.size(), format).withAccessOf(entry);
    }

    /** It is read once, both as a layer and as an archive of its own. What a layer holds stays closed. */
    private void readTar(String path, Cursor content, ReadRequest member, boolean namedAsLayer) throws IOException {
        ReadRequest inner = member.withRereader(member.rereader()
                .decompressed(member.files().context())
                .asTar(member.tools().limits()));
        boolean withinLimit = inner.depth() < inner.tools().limits().of(Limit.NESTING);
        boolean opens = withinLimit && !namedAsLayer && request.hasNoPrefix();
        StreamedMembers members = new StreamedMembers(inner, opens);
        store.keepLayer(path, content, inner.files(), members::read);
        opened.put(path, () -> inner.open(new Source.Folder(Source.Form.TAR, store.tarball(path), members)));
    }

    @Override
    public ImageStore store() {
        return store;
    }

    @Override
    public List<Content> open(String path, ReadRequest inner) throws IOException {
        inner.tools().limits().check(Limit.NESTING, inner.depth(), "the depth of archives in archives");
        ReadRequest.Attempt attempt = opened.get(path);
        if (attempt == null) {
            throw new BadInputException(
                    "it streamed past as part of what looked like a layer; unpack the archive around it");
        }
        return attempt.make();
    }
}
