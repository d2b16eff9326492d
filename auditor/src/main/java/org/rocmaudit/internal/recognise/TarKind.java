package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.EntryType;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.cache.Blob;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.read.scan.ArchiveScanner;
import org.rocmaudit.internal.read.scan.TarReader;

/** A tar archive. Where it lies in a file, the archives in it are only located, to be read later in parallel. */
final class TarKind extends InputKind<Source.Data> {
    TarKind() {
        super(Source.Data.class);
    }

    @Override
    boolean recognises(Source.Data source, Opening opening) throws IOException {
        return TarReader.recognises(source.head());
    }

    @Override
    List<Content> read(Source.Data source, Opening outer) throws IOException {
        Opening opening = outer.replayedBy(outer.again().asTar(outer.tools().limits()));
        Cursor tar = source.content();
        ReadTools tools = opening.tools();
        List<Entry> entries = new ArrayList<>();
        if (tar.randomAccess().isEmpty()) {
            StreamedMembers members = new StreamedMembers(
                    opening, opening.isGuessing() || opening.name().prefix().isImage());
            TarReader.read(tar, tools.limits(), (entry, content) -> entries.add(members.read(entry, content)));
            return opening.open(new Source.Folder(Source.Form.TAR, entries, members));
        }
        Map<String, Blob> files = new HashMap<>();
        TarReader.read(tar, tools.limits(), (entry, content) -> {
            Path file = source.file();
            long offset = tar.position();
            content.randomAccess()
                    .filter(any -> entry.type() == EntryType.FILE)
                    .ifPresent(bytes -> files.put(
                            entry.path(),
                            file == null
                                    ? Blob.uncached(() -> Cursor.over(bytes))
                                    : Blob.of(file, offset, bytes.size(), tools.progress()::advance)));
            entries.add(ArchiveScanner.member(entry, content, tools.files()));
        });
        return opening.open(new Source.Folder(
                Source.Form.TAR, entries, Members.of(path -> Optional.ofNullable(files.get(path)), tools)));
    }
}
