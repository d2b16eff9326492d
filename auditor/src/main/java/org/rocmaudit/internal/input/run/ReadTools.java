package org.rocmaudit.internal.input.run;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.scan.DiskReader;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.http.HttpSettings;
import org.rocmaudit.internal.support.process.Workers;

/** The scanner, cache, HTTP settings, threads and progress counter that all readers of one run share. */
public record ReadTools(FileScanner files, FactsCache cache, HttpSettings http, Workers workers, Progress progress) {
    public Limits limits() {
        return files.context().limits();
    }

    public DiskReader disk() {
        return new DiskReader(files, cache, progress::advance);
    }

    /** Reads a local file with random access. */
    public <T> T readFile(Path path, DigestingStream.ContentReader<T> reading) throws IOException {
        try (FileChannel channel = HostFiles.open(path)) {
            return reading.from(Cursor.over(Bytes.of(channel, progress::advance)));
        }
    }
}
