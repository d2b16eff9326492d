package org.rocmaudit.internal.slim.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.IOUtils;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.TempFiles;

/** Writes a tar archive that holds all that an entry says. The same entries give the same bytes. */
final class TarSink implements Sink {
    private static final int RECORD = 512;
    private static final int BUFFER = 1 << 16;

    private final TarArchiveOutputStream tar;
    private final byte[] buffer = new byte[BUFFER];

    private TarSink(OutputStream out) {
        // With this encoding and GNU's long names, a name keeps its bytes whatever they are.
        tar = new TarArchiveOutputStream(out, ISO_8859_1.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
    }

    static void write(OutputStream out, Filler filler) throws IOException {
        BufferedOutputStream buffered = new BufferedOutputStream(out, BUFFER);
        TarSink sink = new TarSink(buffered);
        filler.fill(sink);
        sink.tar.finish();
        buffered.flush();
    }

    @Override
    public void add(Entry entry, InputStream content) throws IOException {
        if (entry.type() == EntryType.FILE && entry.metadata().hasHoles()) {
            addSparse(entry, content);
        } else {
            writeMember(entry, new TreeMap<>(), content);
        }
    }

    /** GNU's sparse format 1.0: the content is a list of the extents, padded to a record, and then their data. */
    private void addSparse(Entry entry, InputStream content) throws IOException {
        try (FileChannel scratch = TempFiles.unnamedFile()) {
            OutputStream data = Channels.newOutputStream(scratch);
            List<Extents.Extent> extents = Extents.copy(content, (at, bytes, length) -> data.write(bytes, 0, length));
            extents.add(new Extents.Extent(entry.size(), 0));
            StringBuilder list = new StringBuilder(extents.size() + "\n");
            extents.forEach(extent -> list.append(extent.offset() + "\n" + extent.length() + "\n"));
            list.append("\0".repeat(-list.length() & (RECORD - 1)));
            Map<String, String> pax = new TreeMap<>();
            pax.put("GNU.sparse.major", "1");
            pax.put("GNU.sparse.minor", "0");
            pax.put("GNU.sparse.name", entry.path().substring(1));
            pax.put("GNU.sparse.realsize", String.valueOf(entry.size()));
            // A reader that does not know the format must not take the list for the file.
            Entry stored = entry.movedTo("/GNUSparseFile.0/data").withSize(list.length() + scratch.size());
            InputStream head = new ByteArrayInputStream(list.toString().getBytes(ISO_8859_1));
            writeMember(stored, pax, new SequenceInputStream(head, Channels.newInputStream(scratch.position(0))));
        }
    }

    private void writeMember(Entry entry, Map<String, String> pax, InputStream content) throws IOException {
        Metadata metadata = entry.metadata();
        Instant time = entry.modified().orElse(Instant.EPOCH);
        if (time.getNano() != 0) {
            pax.put("mtime", BigDecimal.valueOf(entry.time(), 9).toPlainString());
        }
        metadata.attributes().forEach((name, value) -> pax.put(TarReader.ATTRIBUTE + name, value));
        if (!pax.isEmpty()) {
            writePaxHeader(pax);
        }
        TarArchiveEntry member = new TarArchiveEntry(asLatin1(nameOf(entry)), typeOf(entry), true);
        member.setMode(entry.mode());
        member.setUserId(Integer.toUnsignedLong(metadata.user()));
        member.setGroupId(Integer.toUnsignedLong(metadata.group()));
        member.setUserName(metadata.userName());
        member.setGroupName(metadata.groupName());
        member.setLastModifiedTime(FileTime.from(time.getEpochSecond(), TimeUnit.SECONDS));
        member.setSize(entry.type() == EntryType.FILE ? entry.size() : 0);
        if (entry.link() != null) {
            member.setLinkName(asLatin1(entry.link().substring(entry.type() == EntryType.HARD_LINK ? 1 : 0)));
        }
        if (metadata.device() != null) {
            member.setDevMajor(metadata.device().major());
            member.setDevMinor(metadata.device().minor());
        }
        tar.putArchiveEntry(member);
        IOUtils.copyLarge(content, tar, buffer);
        tar.closeArchiveEntry();
    }

    private static String nameOf(Entry entry) {
        if (entry.path().equals("/")) {
            return "./";
        }
        return entry.path().substring(1) + (entry.type() == EntryType.DIRECTORY ? "/" : "");
    }

    private static byte typeOf(Entry entry) {
        return switch (entry.type()) {
            case FILE -> TarConstants.LF_NORMAL;
            case DIRECTORY -> TarConstants.LF_DIR;
            case SYMLINK -> TarConstants.LF_SYMLINK;
            case HARD_LINK -> TarConstants.LF_LINK;
            case SPECIAL ->
                switch (Objects.requireNonNull(entry.metadata().device()).kind()) {
                    case PIPE -> TarConstants.LF_FIFO;
                    case CHARACTER -> TarConstants.LF_CHR;
                    case BLOCK -> TarConstants.LF_BLK;
                };
        };
    }

    private static String asLatin1(String text) {
        return new String(Names.encode(text), ISO_8859_1);
    }

    /** Written by hand, since Commons Compress would encode the values as UTF-8, and a file capability is binary. */
    private void writePaxHeader(Map<String, String> pax) throws IOException {
        StringBuilder records = new StringBuilder();
        for (Map.Entry<String, String> each : pax.entrySet()) {
            String rest = " " + asLatin1(each.getKey()) + "=" + asLatin1(each.getValue()) + "\n";
            // A record is "LENGTH key=value\n". LENGTH counts its own digits, which can add a digit: 98 becomes 101.
            int estimate = rest.length() + String.valueOf(rest.length()).length();
            records.append(rest.length() + String.valueOf(estimate).length()).append(rest);
        }
        TarArchiveEntry header = new TarArchiveEntry("PaxHeader", TarConstants.LF_PAX_EXTENDED_HEADER_LC);
        header.setModTime(0);
        header.setSize(records.length());
        tar.putArchiveEntry(header);
        tar.write(records.toString().getBytes(ISO_8859_1));
        tar.closeArchiveEntry();
    }
}
