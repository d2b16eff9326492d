package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.elf.DynamicReader;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.files.HostFiles;

/** Reads single files of this machine. The facts of a large one are cached. */
public record DiskReader(FileScanner files, FactsCache cache, LongConsumer progress) {

    /** {@code path} is the file's path in its input. A failure to read it is recorded in its facts, not thrown. */
    public Entry read(String path, Path file, long size) {
        AtomicLong bytesRead = new AtomicLong();
        IOSupplier<Entry> scan = () -> {
            try (FileChannel channel = HostFiles.open(file, LinkOption.NOFOLLOW_LINKS)) {
                return files.scan(path, Cursor.over(Bytes.of(channel, progress.andThen(bytesRead::addAndGet))));
            }
        };
        long large = limits().of(Limit.CACHE_FROM);
        // Plain GPU code is passed over by seeking, which is quicker than the cache.
        Predicate<Entry> isWorthKeeping = entry -> bytesRead.get() >= large
                && entry.isAuditable()
                && entry.ownFacts().problem() == null;
        try {
            return size < large ? scan.get() : cache.getOrRead(file, path, scan, isWorthKeeping);
        } catch (IOException e) {
            return unreadable(path, e);
        }
    }

    /** Empty for a file that is no library. Why one cannot be read is left to {@link #read}. */
    Optional<String> soname(Path file) {
        try (FileChannel channel = HostFiles.open(file, LinkOption.NOFOLLOW_LINKS)) {
            return DynamicReader.soname(ElfLayout.read(Bytes.of(channel, progress), limits()), limits());
        } catch (IOException noLibrary) {
            return Optional.empty();
        }
    }

    private Limits limits() {
        return files.context().limits();
    }

    static Entry unreadable(String path, IOException e) {
        return Entry.file(path, 0, FileFacts.unreadable(Failures.describe(e)));
    }
}
