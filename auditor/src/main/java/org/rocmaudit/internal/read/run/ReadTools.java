package org.rocmaudit.internal.read.run;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.rocmaudit.internal.io.Bytes;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.DigestingStream;
import org.rocmaudit.internal.io.Limits;
import org.rocmaudit.internal.io.Workers;
import org.rocmaudit.internal.io.net.HttpSettings;
import org.rocmaudit.internal.read.cache.FactsCache;
import org.rocmaudit.internal.read.scan.FileScanner;

/** The means of reading that all inputs of one run share. */
public record ReadTools(FileScanner files, FactsCache cache, HttpSettings http, Workers workers, Progress progress) {
    public Limits limits() {
        return files.context().limits();
    }

    /** Reads a local file with random access. */
    public <T> T readFile(Path path, DigestingStream.Reading<T> reading) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            return reading.from(Cursor.over(Bytes.of(channel, progress::advance)));
        }
    }
}
