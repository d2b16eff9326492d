package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.TimeZone;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.support.BadInputException;

/** Writes a wheel's zip file, which is the same byte for byte each time. */
final class WheelSink implements Sink {
    private static final Instant EARLIEST = Instant.parse("1980-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("2107-12-31T23:59:58Z");
    private static final int REGULAR_FILE = 0100000;
    private static final int DIRECTORY = 040000;

    private final ZipArchiveOutputStream zip;

    private WheelSink(ZipArchiveOutputStream zip) {
        this.zip = zip;
    }

    /** In a file that can seek, sizes and checksums go into the headers. PyPI refuses them after a member's data. */
    static void write(SeekableByteChannel file, Filler filler) throws IOException {
        // Commons Compress writes times in the default zone, which lacks an hour where summer time begins.
        TimeZone local = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
            filler.fill(new WheelSink(zip));
        } finally {
            TimeZone.setDefault(local);
        }
    }

    @Override
    public void add(Entry entry, InputStream content) throws IOException {
        boolean isDirectory = entry.type() == EntryType.DIRECTORY;
        if (!isDirectory && entry.type() != EntryType.FILE) {
            throw new BadInputException(entry.path() + " is a link, which a wheel cannot hold");
        }
        ZipArchiveEntry member = new ZipArchiveEntry(entry.path().substring(1) + (isDirectory ? "/" : ""));
        Instant time = entry.modified().filter(EARLIEST::isBefore).orElse(EARLIEST);
        member.setTime((time.isAfter(LATEST) ? LATEST : time).toEpochMilli());
        member.setUnixMode((isDirectory ? DIRECTORY : REGULAR_FILE) | entry.mode());
        member.setSize(entry.size());
        zip.putArchiveEntry(member);
        content.transferTo(zip);
        zip.closeArchiveEntry();
    }
}
