package org.rocmaudit.internal.input.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileSource;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;

/** A file or directory of this machine. No link is followed, and nothing but a regular file is opened. */
final class DiskFile implements FileSource {
    private static final int FILE_TYPE_BITS = 0170000;
    private static final int DIRECTORY = 0040000;
    private static final int REGULAR_FILE = 0100000;
    private static final int LINK = 0120000;

    private final DiskDirectory input;
    private final Path file;
    private final String path;

    private @Nullable Entry status;
    private @Nullable Entry entry;
    private @Nullable FileFacts facts;
    private Map<String, DiskFile> listing = Map.of();

    /** Set for a file that has further names. */
    private @Nullable Object inode;

    private boolean isGone;

    DiskFile(DiskDirectory input, Path file, String path) {
        this.input = input;
        this.file = file;
        this.path = path;
    }

    Path file() {
        return file;
    }

    /** A live system changes while it is read. */
    synchronized boolean isGone() {
        status();
        return isGone;
    }

    @Override
    public synchronized Entry status() {
        if (status == null) {
            try {
                status = input.admit(examine());
            } catch (NoSuchFileException gone) {
                isGone = true;
                status = Entry.of(path, EntryType.SPECIAL);
            } catch (IOException e) {
                // What could not be looked at may well be a directory.
                status = Entry.of(path, EntryType.DIRECTORY).withFacts(FileFacts.unreadable(Failures.describe(e)));
            }
        }
        return status;
    }

    /** Extended attributes and holes cost further calls, so {@link Rereader#completed} adds them only when they are needed. */
    private Entry examine() throws IOException {
        if (input.bounds().excluded().test(path)) {
            return Entry.unopened(path, 0, Unopened.EXCLUDED);
        }
        Map<String, Object> unix = Files.readAttributes(
                file, "unix:mode,uid,gid,dev,rdev,nlink,size,fileKey,lastModifiedTime", LinkOption.NOFOLLOW_LINKS);
        int mode = (int) requireNonNull(unix.get("mode"));
        if ((mode & FILE_TYPE_BITS) == DIRECTORY && !input.isOnOwnFileSystem(requireNonNull(unix.get("dev")))) {
            return Entry.unopened(path, 0, Unopened.OTHER_FILE_SYSTEM);
        }
        if ((int) requireNonNull(unix.get("nlink")) > 1) {
            inode = unix.get("fileKey");
        }
        Entry bare =
                switch (mode & FILE_TYPE_BITS) {
                    case DIRECTORY -> {
                        list();
                        yield Entry.of(path, EntryType.DIRECTORY);
                    }
                    case LINK -> Entry.symlink(path, Names.of(Files.readSymbolicLink(file)));
                    case REGULAR_FILE -> Entry.file(path, (long) requireNonNull(unix.get("size")), FileFacts.NONE);
                    default -> Entry.of(path, EntryType.SPECIAL);
                };
        Metadata metadata = new Metadata(
                (int) requireNonNull(unix.get("uid")),
                (int) requireNonNull(unix.get("gid")),
                "",
                "",
                Map.of(),
                false,
                specialFileOf(mode, (long) requireNonNull(unix.get("rdev"))));
        return bare.with(mode & 07777, (FileTime) requireNonNull(unix.get("lastModifiedTime")), input.shared(metadata));
    }

    /** Linux has the low byte of the minor number first, then twelve bits of the major number, then the rest of the minor. */
    private static Metadata.@Nullable Device specialFileOf(int mode, long number) {
        for (Metadata.Device.Kind kind : Metadata.Device.Kind.values()) {
            if ((mode & FILE_TYPE_BITS) == kind.modeBits) {
                return new Metadata.Device(
                        kind, (int) (number >> 8) & 0xfff, (int) ((number & 0xff) | ((number >> 12) & ~0xff)));
            }
        }
        return null;
    }

    /** For the top directory, which no bound applies to, and which fails the whole input if it cannot be listed. */
    synchronized void open() throws IOException {
        list();
        status = Entry.of("/", EntryType.DIRECTORY);
    }

    private void list() throws IOException {
        if (!path.isEmpty() && input.isVirtual(file)) {
            return;
        }
        Map<String, DiskFile> children = new TreeMap<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(file)) {
            for (Path child : stream) {
                String name = Names.of(child.getFileName());
                String childPath = path + "/" + name;
                if (!input.bounds().foreign().test(childPath)) {
                    children.put(name, new DiskFile(input, child, childPath));
                }
            }
        } catch (DirectoryIteratorException e) {
            throw requireNonNull(e.getCause());
        }
        listing = children;
    }

    @Override
    public synchronized Map<String, DiskFile> listing() {
        status();
        return listing;
    }

    @Override
    public synchronized Entry entry() {
        if (entry == null) {
            Entry listed = status();
            if (!isToBeRead()) {
                entry = listed;
            } else {
                entry = inode == null ? read() : input.readOnce(inode, this::read);
            }
        }
        return entry;
    }

    private boolean isToBeRead() {
        return status().type() == EntryType.FILE && status().facts() == null;
    }

    /** An ELF file is the same under any name. Any other is read again if it was first read under another. */
    @Override
    public synchronized FileFacts ownFacts() {
        if (facts == null) {
            FileFacts shared = FileSource.super.ownFacts();
            facts = shared.elf() != null || !isToBeRead() || entry().path().equals(path) ? shared : read().ownFacts();
        }
        return facts;
    }

    @Override
    public synchronized Optional<String> soname() {
        return entry == null && isToBeRead() ? input.reader().soname(file) : FileSource.super.soname();
    }

    private Entry read() {
        try {
            // An empty file need not be opened, but it is scanned: an empty libfoo.so is a fault.
            Entry read = status().size() == 0
                    ? input.reader().files().scan(path, Cursor.over(Bytes.of(new byte[0])))
                    : input.reader().read(path, file, status().size());
            return read.withMetadataOf(status());
        } catch (IOException e) {
            return DiskReader.unreadable(path, e);
        }
    }
}
