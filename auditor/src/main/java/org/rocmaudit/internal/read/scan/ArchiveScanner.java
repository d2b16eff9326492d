package org.rocmaudit.internal.read.scan;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.EntryType;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.io.Workers;

/** Scans every member of a tar or zip archive. */
public final class ArchiveScanner {
    /** Installing a wheel merges these directories into its top. */
    private static final Pattern WHEEL_LIBRARY_DIRECTORY = Pattern.compile("^/[^/]+\\.data/(purelib|platlib)/");

    private ArchiveScanner() {}

    /** The tar archive may be compressed. */
    public static List<Entry> tar(Cursor source, FileScanner files) throws IOException {
        FileScanner members = files.within(source);
        return files.context().decompressor().read(source, archive -> {
            List<Entry> entries = new ArrayList<>();
            TarReader.read(archive, files.context().limits(), collectInto(entries, members));
            return entries;
        });
    }

    public static TarReader.Visitor collectInto(List<Entry> entries, FileScanner files) {
        return (entry, content) ->
                entries.add(entry.type() == EntryType.FILE ? files.scan(entry.path(), content) : entry);
    }

    public static List<Entry> zip(Path path, FileScanner files, Workers workers) throws IOException {
        try (ZipFile zip = openZip(path)) {
            EntryBudget budget = new EntryBudget(files.context().limits());
            List<ZipArchiveEntry> members = Collections.list(zip.getEntriesInPhysicalOrder());
            for (ZipArchiveEntry member : members) {
                budget.admit(Entry.file(member.getName(), member.getSize(), FileFacts.NONE));
            }
            return workers.map(
                    members, ZipArchiveEntry::getSize, member -> zipMember(zip, member, files.checksummed()));
        }
    }

    private static ZipFile openZip(Path path) throws BadInputException {
        try {
            return ZipFile.builder().setPath(path).get();
        } catch (IOException | RuntimeException e) {
            throw new BadInputException("the zip file is truncated or its directory is damaged");
        }
    }

    private static Entry zipMember(ZipFile zip, ZipArchiveEntry member, FileScanner files) throws IOException {
        String path = WHEEL_LIBRARY_DIRECTORY
                .matcher(PosixPath.clean(member.getName()))
                .replaceFirst("/");
        if (member.isDirectory()) {
            return Entry.of(path, EntryType.DIRECTORY);
        }
        try (CheckedInputStream checked = new CheckedInputStream(zip.getInputStream(member), new CRC32())) {
            Cursor whole = Cursor.over(checked);
            Cursor content = whole.slice(member.getSize(), "the member");
            Entry entry = member.isUnixSymlink()
                    ? Entry.symlink(path, Names.decode(files.context().limits().readAll(content, "a link")))
                    : files.scan(path, content);
            if (!whole.atEnd() || checked.getChecksum().getValue() != member.getCrc()) {
                throw new BadInputException("wrong checksum");
            }
            return entry;
        } catch (IOException e) {
            throw Failures.within(member.getName(), e);
        }
    }
}
