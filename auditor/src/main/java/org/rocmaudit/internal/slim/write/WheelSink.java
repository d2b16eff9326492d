package org.rocmaudit.internal.slim.write;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Base64;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Digest;

/** Writes a reproducible wheel. A new RECORD lists the files written; the old one and its signatures are dropped. */
public final class WheelSink implements Sink {
    private static final Pattern RECORD_OR_SIGNATURE = Pattern.compile("/[^/]+\\.dist-info/RECORD(\\.jws|\\.p7s)?");
    private static final Pattern WHEEL_FILE = Pattern.compile("/[^/]+\\.dist-info/WHEEL");
    private static final int REGULAR_FILE = 0100000;

    private final ZipArchiveOutputStream zip;
    private final StringBuilder record = new StringBuilder();
    private @Nullable String recordPath;

    private WheelSink(ZipArchiveOutputStream zip) {
        this.zip = zip;
    }

    static void write(OutputStream out, Filler filler) throws IOException {
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(new BufferedOutputStream(out, 1 << 16))) {
            WheelSink sink = new WheelSink(zip);
            filler.fill(sink);
            String path = sink.recordPath;
            if (path == null || sink.record.indexOf(".dist-info/METADATA") < 0) {
                throw new BadInputException("a wheel needs its .dist-info/WHEEL and METADATA");
            }
            byte[] text = Names.encode(sink.record + csvField(path) + ",,\n");
            sink.add(path, 0644, text.length, new ByteArrayInputStream(text));
        }
    }

    /** The fields that follow a file's path in its line of RECORD: {@code ,sha256=BASE64,SIZE}. */
    public static String recordFields(byte[] sha256, long size) {
        return ",sha256=" + Base64.getUrlEncoder().withoutPadding().encodeToString(sha256) + "," + size;
    }

    private static String csvField(String path) {
        return path.matches("(?s).*[\",\r\n].*")
                ? "\"" + path.substring(1).replace("\"", "\"\"") + "\""
                : path.substring(1);
    }

    private void add(String path, int mode, long size, InputStream content) throws IOException {
        ZipArchiveEntry entry = new ZipArchiveEntry(path.substring(1));
        // Zip stores local time, so local midnight gives the same bytes in every time zone.
        entry.setTime(LocalDate.of(2000, 1, 1)
                .atStartOfDay(ZoneId.systemDefault())
                .toInstant()
                .toEpochMilli());
        entry.setUnixMode(REGULAR_FILE | mode);
        entry.setSize(size);
        zip.putArchiveEntry(entry);
        content.transferTo(zip);
        zip.closeArchiveEntry();
    }

    @Override
    public void add(Entry entry, InputStream content) throws IOException {
        // pip makes the directories that the files need, and no others.
        if (entry.type() == EntryType.FILE) {
            addFile(entry, content);
        } else if (entry.type() != EntryType.DIRECTORY) {
            throw new BadInputException(entry.path() + " is a link, which a wheel cannot hold");
        }
    }

    private void addFile(Entry entry, InputStream content) throws IOException {
        String path = entry.path();
        long size = entry.size();
        if (WHEEL_FILE.matcher(path).matches()) {
            recordPath = PosixPath.parent(path) + "/RECORD";
        }
        if (!RECORD_OR_SIGNATURE.matcher(path).matches()) {
            MessageDigest sha256 = Digest.engine("sha256");
            add(path, entry.mode(), size, new DigestInputStream(content, sha256));
            record.append(csvField(path))
                    .append(recordFields(sha256.digest(), size))
                    .append('\n');
        }
    }
}
