package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/** Writes a wheel's zip file, which is the same byte for byte each time. */
final class WheelSink implements Sink {
    private static final Instant EARLIEST = Instant.parse("1980-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("2107-12-31T23:59:58Z");
    private static final Instant PLACEHOLDER = Instant.parse("2000-01-01T00:00:00Z");
    private static final int REGULAR_FILE = 0100000;
    private static final int DIRECTORY = 040000;

    private static final int CENTRAL_HEADER = 46;

    private final FileChannel file;
    private final ZipArchiveOutputStream zip;
    private final List<Member> members = new ArrayList<>();

    /** {@code offset} is that of its local header. */
    private record Member(long offset, int dosTime) {}

    private WheelSink(FileChannel file, ZipArchiveOutputStream zip) {
        this.file = file;
        this.zip = zip;
    }

    /** In a file that can seek, sizes and checksums go into the headers. PyPI refuses them after a member's data. */
    static void write(FileChannel file, Filler filler) throws IOException {
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
            WheelSink sink = new WheelSink(file, zip);
            filler.fill(sink);
            long centralDirectory = file.position();
            zip.finish();
            sink.writeTimes(centralDirectory);
        }
    }

    /** Commons Compress knows only times in the default zone, which lacks an hour where summer time begins. */
    private void writeTimes(long centralDirectory) throws IOException {
        Bytes written = Bytes.of(file, count -> {});
        long at = centralDirectory;
        for (Member member : members) {
            ByteBuffer time = ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(0, member.dosTime());
            file.write(time.duplicate(), member.offset() + 10);
            file.write(time, at + 12);
            // The header ends with the member's name, extra fields and comment.
            ByteBuffer header = written.read(at, CENTRAL_HEADER, "the central directory");
            at += CENTRAL_HEADER + Binary.u16(header, 28) + Binary.u16(header, 30) + Binary.u16(header, 32);
        }
    }

    private static int dosTime(Instant instant) {
        OffsetDateTime utc = (instant.isAfter(LATEST) ? LATEST : instant).atOffset(ZoneOffset.UTC);
        int date = ((utc.getYear() - 1980) << 9) | (utc.getMonthValue() << 5) | utc.getDayOfMonth();
        return (date << 16) | (utc.getHour() << 11) | (utc.getMinute() << 5) | (utc.getSecond() / 2);
    }

    @Override
    public void add(Entry entry, InputStream content) throws IOException {
        boolean isDirectory = entry.type() == EntryType.DIRECTORY;
        if (!isDirectory && entry.type() != EntryType.FILE) {
            throw new BadInputException(entry.path() + " is a link, which a wheel cannot hold");
        }
        ZipArchiveEntry member = new ZipArchiveEntry(entry.path().substring(1) + (isDirectory ? "/" : ""));
        members.add(new Member(
                file.position(),
                dosTime(entry.modified().filter(EARLIEST::isBefore).orElse(EARLIEST))));
        // For a time that a header can hold in any zone, no extra field is added.
        member.setTime(PLACEHOLDER.toEpochMilli());
        member.setUnixMode((isDirectory ? DIRECTORY : REGULAR_FILE) | entry.mode());
        member.setSize(entry.size());
        zip.putArchiveEntry(member);
        content.transferTo(zip);
        zip.closeArchiveEntry();
    }
}
