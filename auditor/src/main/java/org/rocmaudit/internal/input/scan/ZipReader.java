package org.rocmaudit.internal.input.scan;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.X5455_ExtendedTimestamp;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.BytesChannel;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.process.Workers;

/** Commons Compress's zip reader, made strict: it checks the count of members and each one's checksum. */
public final class ZipReader implements Closeable {
    private static final int END_RECORD = 22;
    private static final int ZIP64_LOCATOR = 20;
    private static final int LOCAL_HEADER = 30;
    private static final int CRC_FOLLOWS_DATA = 8;

    private final Bytes bytes;
    private final ZipFile zip;
    private final List<ZipArchiveEntry> members;
    private final Map<String, ZipArchiveEntry> byPath = new HashMap<>();

    public ZipReader(Bytes bytes) throws IOException {
        this.bytes = bytes;
        try {
            zip = ZipFile.builder()
                    .setSeekableByteChannel(new BytesChannel(bytes))
                    .get();
        } catch (IOException | RuntimeException e) {
            throw new BadInputException("the zip file is truncated or its directory is damaged");
        }
        members = Collections.list(zip.getEntriesInPhysicalOrder());
        members.forEach(member -> byPath.put(path(member), member));
        // Commons Compress silently stops at the first damaged header.
        long stated = statedMemberCount(bytes);
        if (members.size() < stated) {
            throw new BadInputException(
                    "the zip file's directory is damaged: it lists " + members.size() + " of " + stated + " members");
        }
        for (ZipArchiveEntry member : members) {
            requireSameHeaders(member, bytes);
        }
    }

    /**
     * Checks a member's local header against the central directory, which is all that Commons Compress goes by. If they
     * differ, pip refuses the file, and a tool that streams it would unpack something else.
     */
    private static void requireSameHeaders(ZipArchiveEntry member, Bytes bytes) throws IOException {
        byte[] name = member.getRawName();
        ByteBuffer local = bytes.read(member.getLocalHeaderOffset(), LOCAL_HEADER + name.length, "a member's header");
        boolean hasCrc = (Binary.u16(local, 6) & CRC_FOLLOWS_DATA) == 0;
        if (!Binary.has(local, 0, "PK\3\4")
                || Binary.u16(local, 26) != name.length
                || !local.slice(LOCAL_HEADER, name.length).equals(ByteBuffer.wrap(name))
                || Binary.u16(local, 8) != member.getMethod()
                || (hasCrc && Binary.u32(local, 14) != member.getCrc())) {
            throw new BadInputException("its own header disagrees with the zip file's directory")
                    .within(member.getName());
        }
    }

    private static long statedMemberCount(Bytes bytes) throws IOException {
        int length = (int) Math.min(bytes.size(), ZIP64_LOCATOR + END_RECORD + 0xffff);
        ByteBuffer tail = bytes.read(bytes.size() - length, length, "the end record");
        int end = length - END_RECORD;
        while (end > 0 && !Binary.has(tail, end, "PK\5\6")) {
            end--;
        }
        return end >= ZIP64_LOCATOR && Binary.has(tail, end - ZIP64_LOCATOR, "PK\6\7")
                ? bytes.read(tail.getLong(end - ZIP64_LOCATOR + 8), 40, "the zip64 end record")
                        .getLong(32)
                : Binary.u16(tail, end + 10);
    }

    /** Commons Compress turns bytes that are not UTF-8 into question marks, which can make two names equal. */
    private static String path(ZipArchiveEntry member) {
        String name = member.getName();
        return PosixPath.clean(
                name.contains("?") || name.contains("\ufffd") ? Names.decode(member.getRawName()) : name);
    }

    public List<Entry> scan(FileScanner files, Workers workers) throws IOException {
        EntryBudget budget = new EntryBudget(files.context().limits());
        for (ZipArchiveEntry member : members) {
            budget.admit(Entry.file(member.getName(), member.getSize(), FileFacts.NONE));
        }
        return workers.map(members, ZipArchiveEntry::getSize, member -> scan(member, files));
    }

    private Entry scan(ZipArchiveEntry member, FileScanner files) throws IOException {
        return scanContent(member, files).with(mode(member), FileTime.from(time(member)), Metadata.ROOT);
    }

    private Entry scanContent(ZipArchiveEntry member, FileScanner files) throws IOException {
        String path = path(member);
        if (member.isDirectory()) {
            return Entry.of(path, EntryType.DIRECTORY);
        }
        return readChecked(
                member,
                content -> member.isUnixSymlink()
                        ? Entry.symlink(
                                path, Names.decode(files.context().limits().readAll(content, "a link")))
                        : files.scan(path, content));
    }

    void reread(Set<Rereader.Member> wanted, Rereader.Visitor visitor) throws IOException {
        for (ZipArchiveEntry member : members) {
            Rereader.Member named = new Rereader.Member(0, path(member));
            if (!member.isDirectory() && wanted.contains(named)) {
                readChecked(member, content -> {
                    visitor.file(named, content);
                    content.finish();
                    return named;
                });
            }
        }
    }

    private <T> T readChecked(ZipArchiveEntry member, DigestingStream.ContentReader<T> reading) throws IOException {
        try (CheckedInputStream checked = new CheckedInputStream(zip.getInputStream(member), new CRC32())) {
            Cursor whole = Cursor.over(checked);
            T result = reading.from(whole.slice(member.getSize(), "the member"));
            if (!whole.atEnd() || checked.getChecksum().getValue() != member.getCrc()) {
                throw new BadInputException("wrong checksum: its bytes do not match the CRC in the zip file");
            }
            return result;
        } catch (IOException e) {
            throw Failures.within(member.getName(), e);
        }
    }

    /** A header's time names no zone. Python's tools write it in UTC, and Commons Compress would take it as local. */
    private Instant time(ZipArchiveEntry member) throws IOException {
        if (member.getExtraField(X5455_ExtendedTimestamp.HEADER_ID) instanceof X5455_ExtendedTimestamp exact
                && exact.getModifyFileTime() != null) {
            return exact.getModifyFileTime().toInstant();
        }
        ByteBuffer header = bytes.read(member.getLocalHeaderOffset(), LOCAL_HEADER, "a member's header");
        int time = Binary.u16(header, 10);
        int date = Binary.u16(header, 12);
        // Adding, unlike LocalDateTime.of, takes the month and day 0 that some writers leave.
        return LocalDateTime.of(1980 + (date >> 9), 1, 1, 0, 0)
                .plusMonths(((date >> 5) & 15) - 1L)
                .plusDays((date & 31) - 1L)
                .plusHours(time >> 11)
                .plusMinutes((time >> 5) & 63)
                .plusSeconds((time & 31) * 2L)
                .toInstant(ZoneOffset.UTC);
    }

    private static int mode(ZipArchiveEntry member) {
        return member.getUnixMode() == 0 ? Entry.NO_MODE : member.getUnixMode() & 07777;
    }

    public boolean has(String path) {
        return byPath.containsKey(path);
    }

    /** Opens a member again, once {@link #scan} has checked it. */
    public InputStream open(String path) throws IOException {
        return zip.getInputStream(byPath.get(path));
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
