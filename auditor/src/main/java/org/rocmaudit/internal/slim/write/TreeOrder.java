package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * Sorts a result, so that each directory is followed at once by all its content. GNU tar sets a directory's mode and
 * time when the archive leaves it, so a file that came later would change the time, or find the directory read-only.
 */
final class TreeOrder {
    private record Held(Entry entry, long offset) {
        String key() {
            return entry.type() == EntryType.DIRECTORY ? PosixPath.join(entry.path(), "") : entry.path();
        }
    }

    private TreeOrder() {}

    /** Holds all content in an empty scratch file. Of a file's hard links, the first in sorted order must have come first. */
    static Sink.Filler of(Sink.Filler unsorted, FileChannel scratch) throws IOException {
        List<Held> all = new ArrayList<>();
        unsorted.fill((entry, content) -> {
            all.add(new Held(entry, scratch.position()));
            Extents.write(entry, content, scratch);
        });
        all.sort(Comparator.comparing(Held::key));
        return sink -> {
            Bytes content = Bytes.of(scratch, count -> {});
            for (Held held : all) {
                long size = held.entry().type() == EntryType.FILE ? held.entry().size() : 0;
                sink.add(held.entry(), Cursor.over(content.part(held.offset(), size)));
            }
        };
    }
}
