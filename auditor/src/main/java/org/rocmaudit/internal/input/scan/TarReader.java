package org.rocmaudit.internal.input.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * Commons Compress's tar reader, made strict: it checks header checksums, bounds extended headers and demands the end
 * record. Content is read from the cursor directly, so that it can be skipped without a copy.
 */
public final class TarReader extends TarArchiveInputStream {
    /** How the PAX key of an extended attribute starts. */
    public static final String ATTRIBUTE = "SCHILY.xattr.";

    private static final int RECORD = 512;
    private static final int SIZE_AT = 124;
    private static final int CHECKSUM_AT = 148;
    private static final int TYPE_AT = 156;
    // In GNU's old sparse format, the flags which say that another record of the sparse map follows.
    private static final int HEADER_IS_EXTENDED_AT = 482;
    private static final int MAP_IS_EXTENDED_AT = 504;
    /** The type that tar -g gives a directory. Its content is a listing. */
    private static final byte DUMPED_DIRECTORY = 'D';

    private static final int MAX_EXTENDED_HEADERS = 16;
    private static final int EXTENDED_HEADER_FACTOR = 256;

    private final Cursor archive;
    private final Limits limits;
    /** The current member's PAX records. Commons Compress decodes them lossily, so they are parsed here as well. */
    private final Map<String, String> paxRecords = new HashMap<>();

    private final Map<Metadata, Metadata> sharedMetadata = new HashMap<>();
    private int extendedHeaders;
    private boolean sawEnd;
    private boolean inSparseMap;

    /** How an archive ended: with its end record, right after a member's last byte, or where a header would start. */
    public enum Ending {
        END_RECORD,
        UNPADDED,
        AT_HEADER
    }

    /** Receives each member; a regular file's content may be left unread. */
    @FunctionalInterface
    public interface Visitor {
        void member(Entry entry, Cursor content) throws IOException;
    }

    private TarReader(Cursor archive, Limits limits) {
        super(new FullReads(archive), RECORD, ISO_8859_1.name());
        this.archive = archive;
        this.limits = limits;
    }

    public static boolean recognises(ByteBuffer head) {
        if (head.limit() < RECORD) {
            return false;
        }
        byte[] header = new byte[RECORD];
        head.get(0, header);
        return hasValidChecksum(header) || Arrays.equals(header, new byte[RECORD]);
    }

    public static void read(Cursor archive, Limits limits, Visitor visitor) throws IOException {
        if (readOpenEnded(archive, limits, visitor) != Ending.END_RECORD) {
            throw noEndRecord();
        }
    }

    public static BadInputException noEndRecord() {
        return new BadInputException("truncated: the tar archive has no end record");
    }

    /** Accepts an archive that stops right after a whole member, for a caller that has other proof that it is whole. */
    public static Ending readOpenEnded(Cursor archive, Limits limits, Visitor visitor) throws IOException {
        try (TarReader tar = new TarReader(archive, limits)) {
            EntryBudget budget = new EntryBudget(limits);
            for (TarArchiveEntry member = tar.next(); member != null; member = tar.next()) {
                Entry entry = tar.describe(member);
                budget.admit(entry);
                tar.visit(member, entry, visitor);
                if (!member.isSparse() && archive.atEnd()) {
                    return archive.position() % RECORD == 0 ? Ending.AT_HEADER : Ending.UNPADDED;
                }
            }
            return Ending.END_RECORD;
        }
    }

    private @Nullable TarArchiveEntry next() throws IOException {
        extendedHeaders = 0;
        paxRecords.clear();
        try {
            return getNextEntry();
        } catch (BadInputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // If the source itself failed, this throws that failure again.
            archive.slice(0, "nothing").finish();
            throw new BadInputException(
                    "the tar header before byte " + archive.position() + " is damaged or truncated");
        }
    }

    private Entry describe(TarArchiveEntry member) {
        String path = PosixPath.clean(name("path", member.getName()));
        String link = name("linkpath", member.getLinkName());
        Entry entry;
        if (member.isSymbolicLink()) {
            entry = Entry.symlink(path, link);
        } else if (member.isLink()) {
            entry = Entry.hardLink(path, PosixPath.clean(link));
        } else if (member.isDirectory() || member.getLinkFlag() == DUMPED_DIRECTORY) {
            entry = Entry.of(path, EntryType.DIRECTORY);
        } else if (deviceOf(member) != null) {
            entry = Entry.of(path, EntryType.SPECIAL);
        } else {
            entry = Entry.file(path, member.getRealSize(), FileFacts.NONE);
        }
        return entry.with(member.getMode() & 07777, member.getLastModifiedTime(), metadataOf(member));
    }

    private static Metadata.@Nullable Device deviceOf(TarArchiveEntry member) {
        if (member.isCharacterDevice() || member.isBlockDevice()) {
            Metadata.Device.Kind kind =
                    member.isBlockDevice() ? Metadata.Device.Kind.BLOCK : Metadata.Device.Kind.CHARACTER;
            return new Metadata.Device(kind, member.getDevMajor(), member.getDevMinor());
        }
        return member.isFIFO() ? new Metadata.Device(Metadata.Device.Kind.PIPE, 0, 0) : null;
    }

    private Metadata metadataOf(TarArchiveEntry member) {
        Map<String, String> attributes = new TreeMap<>();
        for (Map.Entry<String, String> pax : paxRecords.entrySet()) {
            if (pax.getKey().startsWith(ATTRIBUTE)) {
                attributes.put(
                        Names.decode(pax.getKey().substring(ATTRIBUTE.length()).getBytes(ISO_8859_1)), pax.getValue());
            }
        }
        Metadata metadata = new Metadata(
                (int) member.getLongUserId(),
                (int) member.getLongGroupId(),
                member.getUserName(),
                member.getGroupName(),
                attributes,
                member.isSparse(),
                deviceOf(member));
        return sharedMetadata.computeIfAbsent(metadata, first -> first);
    }

    private String name(String paxKey, String latin1) {
        String pax = paxKey.equals("path")
                ? paxRecords.getOrDefault("GNU.sparse.name", paxRecords.get(paxKey))
                : paxRecords.get(paxKey);
        return pax != null ? pax : Names.decode(latin1.getBytes(ISO_8859_1));
    }

    private void visit(TarArchiveEntry member, Entry entry, Visitor visitor) throws IOException {
        if (member.isSparse()) {
            Cursor expanded = Cursor.over(this).slice(entry.size(), entry.path());
            try {
                visitor.member(entry, expanded);
                expanded.finish();
            } catch (IOException e) {
                throw e instanceof BadInputException
                        ? e
                        : new BadInputException("the sparse file " + entry.path() + " is damaged");
            }
            return;
        }
        setCurrentEntry(null);
        long size = entry.type() == EntryType.FILE || member.getLinkFlag() == DUMPED_DIRECTORY ? member.getSize() : 0;
        if (size > archive.remaining()) {
            throw new BadInputException("truncated: " + archive.remaining() + " of its " + size + " bytes are there")
                    .within(entry.path());
        }
        Cursor content = archive.slice(size, entry.path());
        visitor.member(entry, content);
        content.finish();
        if (!archive.atEnd()) {
            archive.advance(-size & (RECORD - 1), "the padding of " + entry.path());
        }
    }

    @Override
    protected byte @Nullable [] readRecord() throws IOException {
        byte[] header = super.readRecord();
        if (sawEnd) {
            // A zeroed header would otherwise hide every member after it.
            if (header != null && (!isEOFRecord(header) || archive.skipZeros())) {
                throw new BadInputException("there is more data after the end record of the tar archive");
            }
            return header;
        }
        if (header == null) {
            throw noEndRecord();
        }
        if (inSparseMap) {
            inSparseMap = header[MAP_IS_EXTENDED_AT] != 0;
        } else if (isEOFRecord(header)) {
            sawEnd = true;
        } else if (!hasValidChecksum(header)) {
            throw new BadInputException(
                    "the tar header at byte " + (archive.position() - RECORD) + " has a wrong checksum");
        } else if ("xXgLK".indexOf(header[TYPE_AT]) >= 0) {
            readExtendedHeader(header);
        } else {
            inSparseMap = header[TYPE_AT] == 'S' && header[HEADER_IS_EXTENDED_AT] != 0;
        }
        return header;
    }

    private static boolean hasValidChecksum(byte[] header) {
        // Every file of an input is asked this, and the library answers most of them with a slow exception.
        for (int at = CHECKSUM_AT; at < TYPE_AT; at++) {
            if (" 01234567\0".indexOf(header[at]) < 0) {
                return false;
            }
        }
        try {
            return TarUtils.verifyCheckSum(header);
        } catch (IllegalArgumentException notOctal) {
            return false;
        }
    }

    /** Bounds PAX and GNU long-name headers, which Commons Compress holds in memory without a cap and recurses for. */
    private void readExtendedHeader(byte[] header) throws IOException {
        long size = TarUtils.parseOctalOrBinary(header, SIZE_AT, 12);
        if (size < 0 || size / EXTENDED_HEADER_FACTOR > limits.of(Limit.NAME_LENGTH)) {
            throw limits.exceeded(Limit.NAME_LENGTH, "an extended tar header has " + size + " bytes");
        }
        if (++extendedHeaders > MAX_EXTENDED_HEADERS) {
            throw new BadInputException(
                    "more than " + MAX_EXTENDED_HEADERS + " extended tar headers follow one another");
        }
        if (header[TYPE_AT] == 'x') {
            ByteBuffer records =
                    archive.peekExactly(limits.table(size, "an extended tar header"), "an extended tar header");
            // Each record is "LENGTH KEY=VALUE" and a newline.
            String text = new String(records.array(), records.arrayOffset(), records.limit(), ISO_8859_1);
            int at = 0;
            for (int space = text.indexOf(' '); space > at; space = text.indexOf(' ', at)) {
                int end = at + Integer.parseInt(text, at, space, 10);
                int equals = text.indexOf('=', space);
                paxRecords.put(
                        text.substring(space + 1, equals),
                        Names.decode(text.substring(equals + 1, end - 1).getBytes(ISO_8859_1)));
                at = end;
            }
        }
    }

    /** Fills every read, because Commons Compress takes a short one for the end of a sparse chunk. */
    private static final class FullReads extends BulkStream {
        private final Cursor source;

        FullReads(Cursor source) {
            this.source = source;
        }

        @Override
        protected int readSome(byte[] into, int offset, int length) throws IOException {
            int count = source.readNBytes(into, offset, length);
            return count == 0 ? -1 : count;
        }

        @Override
        public int available() {
            return Integer.MAX_VALUE;
        }
    }
}
