package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Scans every member of a tar archive, which may be compressed. */
public final class ArchiveScanner {
    private ArchiveScanner() {}

    public static List<Entry> tar(Cursor source, FileScanner files) throws IOException {
        return files.context().decompressor().read(source, archive -> {
            List<Entry> entries = new ArrayList<>();
            TarReader.read(
                    archive, files.context().limits(), (entry, content) -> entries.add(member(entry, content, files)));
            return entries;
        });
    }

    public static Entry member(Entry entry, Cursor content, FileScanner files) throws IOException {
        return entry.type() == EntryType.FILE
                ? files.scan(entry.path(), content).withMetadataOf(entry)
                : entry;
    }
}
