package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.files.HostFiles;

/** Reads single files of this machine. The facts of a large one are cached. */
public record DiskReader(FileScanner files, FactsCache cache, LongConsumer progress) {

    /** {@code path} is the file's path in its input. A failure to read it is recorded in its facts, not thrown. */
    public Entry read(String path, Path file) {
        try (FileChannel channel = HostFiles.open(file, LinkOption.NOFOLLOW_LINKS)) {
            FactsCache.Deferred<Entry> scan = () -> files.scan(path, Cursor.over(Bytes.of(channel, progress)));
            return channel.size() < files.context().limits().of(Limit.CACHE_FROM)
                    ? scan.read()
                    : cache.getOrRead(file, path, scan);
        } catch (IOException e) {
            return unreadable(path, e);
        }
    }

    static Entry unreadable(String path, IOException e) {
        return Entry.file(path, 0, FileFacts.unreadable(Failures.describe(e)));
    }
}
