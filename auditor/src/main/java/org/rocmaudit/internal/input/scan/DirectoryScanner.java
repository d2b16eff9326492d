package org.rocmaudit.internal.input.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.files.Mount;
import org.rocmaudit.internal.support.process.Workers;

/** Scans a directory without following any link and without opening anything but regular files. */
public final class DirectoryScanner {
    private static final Set<String> VIRTUAL_DIRECTORIES = Set.of("/proc", "/sys", "/dev", "/run");
    private static final Set<String> VIRTUAL_TYPES = Set.of(
            "proc",
            "sysfs",
            "devtmpfs",
            "devpts",
            "cgroup",
            "cgroup2",
            "debugfs",
            "tracefs",
            "securityfs",
            "configfs",
            "bpf",
            "autofs",
            "nsfs",
            "mqueue",
            "rpc_pipefs",
            "binfmt_misc");
    private static final int BATCH = 64;
    private static final int FILE_TYPE_BITS = 0170000;

    private final FileScanner files;
    private final EntryBudget budget;
    private final Bounds bounds;
    private final Object topDevice;
    private final Set<String> virtualMounts = virtualMounts();
    private final Map<String, Path> places = new ConcurrentHashMap<>();
    private final List<Found> found = new ArrayList<>();
    private final Map<Object, String> firstPathOfInode = new HashMap<>();
    private final Map<Metadata, Metadata> sharedMetadata = new HashMap<>();

    /** An entry that the walk found, with the file that is still to be read for it, if any. */
    private record Found(Entry entry, @Nullable Path content) {}

    /**
     * Where a scan stops.
     *
     * @param foreign the paths that are no part of the input, such as /DEBIAN; they get no entry
     * @param excluded the paths that the user left out; each gets an entry that says so
     */
    public record Bounds(Predicate<String> foreign, Predicate<String> excluded, boolean oneFileSystem) {}

    /**
     * The result of a scan.
     *
     * @param places the file behind each archive and symlink. A name that is not valid text cannot be looked up again
     *     from its entry's path
     */
    public record Scan(List<Entry> entries, Map<String, Path> places) {}

    private DirectoryScanner(FileScanner files, Bounds bounds, Path top) throws IOException {
        this.files = files;
        this.budget = new EntryBudget(files.context().limits());
        this.bounds = bounds;
        this.topDevice = deviceOf(top);
    }

    private Object deviceOf(Path directory) throws IOException {
        return bounds.oneFileSystem() ? Files.getAttribute(directory, "unix:dev") : "any";
    }

    /**
     * Tells the paths of a root file system that a mount on or below /proc, /sys, /dev or /run has put there. A
     * container gets its secrets in that way.
     */
    public static Predicate<String> mountedAtRunTime(Path top) throws IOException {
        String prefix = PosixPath.join(Names.of(top.toRealPath()), "");
        Set<String> points = Mount.all().stream()
                .map(Mount::point)
                .filter(point -> point.startsWith(prefix))
                .map(point -> point.substring(prefix.length() - 1))
                .filter(point -> VIRTUAL_DIRECTORIES.stream().anyMatch(each -> (point + "/").startsWith(each + "/")))
                .collect(Collectors.toSet());
        // The four directories themselves stay, since the next system will mount on them too.
        return path -> !VIRTUAL_DIRECTORIES.contains(path)
                && (points.contains(path) || points.contains(PosixPath.parent(path)));
    }

    public static Scan scan(Path top, Bounds bounds, FileScanner files, Workers workers, LongConsumer progress)
            throws IOException {
        DirectoryScanner scanner = new DirectoryScanner(files, bounds, top);
        scanner.walk(top.toRealPath(), "");
        List<List<Found>> batches = new ArrayList<>();
        for (int start = 0; start < scanner.found.size(); start += BATCH) {
            batches.add(scanner.found.subList(start, Math.min(start + BATCH, scanner.found.size())));
        }
        List<List<Entry>> scanned = workers.map(batches, batch -> 0, batch -> {
            List<Entry> entries = new ArrayList<>();
            for (Found each : batch) {
                entries.add(scanner.read(each, progress));
            }
            return entries;
        });
        return new Scan(scanned.stream().flatMap(List::stream).toList(), scanner.places);
    }

    private void walk(Path directory, String prefix) throws IOException {
        List<Path> children;
        try (Stream<Path> listing = Files.list(directory)) {
            children = listing.sorted().toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        for (Path child : children) {
            String path = prefix + "/" + Names.of(child.getFileName());
            try {
                if (bounds.excluded().test(path)) {
                    add(Entry.unopened(path, 0, Unopened.EXCLUDED), null);
                } else if (!bounds.foreign().test(path)) {
                    visit(child, path);
                }
            } catch (BadInputException overBudget) {
                throw overBudget;
            } catch (NoSuchFileException gone) {
                // A live system changes while it is read. A file that has gone is not part of it.
            } catch (IOException e) {
                found.add(new Found(unreadable(path, e), null));
            }
        }
    }

    private void visit(Path child, String path) throws IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isDirectory() && !deviceOf(child).equals(topDevice)) {
            add(Entry.unopened(path, 0, Unopened.OTHER_FILE_SYSTEM), null);
        } else if (attributes.isDirectory()) {
            add(withMetadata(Entry.of(path, EntryType.DIRECTORY), child), null);
            if (!virtualMounts.contains(child.toString())) {
                walk(child, path);
            }
        } else if (attributes.isSymbolicLink()) {
            places.put(path, child);
            add(withMetadata(Entry.symlink(path, Names.of(Files.readSymbolicLink(child))), child), null);
        } else if (!attributes.isRegularFile()) {
            add(withMetadata(Entry.of(path, EntryType.SPECIAL), child), null);
        } else {
            String firstName =
                    attributes.fileKey() == null ? null : firstPathOfInode.putIfAbsent(attributes.fileKey(), path);
            if (firstName != null) {
                add(Entry.hardLink(path, firstName), null);
            } else {
                add(withMetadata(Entry.file(path, attributes.size(), FileFacts.NONE), child), child);
            }
        }
    }

    /** Extended attributes and holes cost further calls, so {@link Rereader#completed} adds them only when they are needed. */
    private Entry withMetadata(Entry entry, Path file) throws IOException {
        Map<String, Object> unix =
                Files.readAttributes(file, "unix:mode,uid,gid,rdev,lastModifiedTime", LinkOption.NOFOLLOW_LINKS);
        int mode = (int) requireNonNull(unix.get("mode"));
        Metadata metadata = new Metadata(
                (int) requireNonNull(unix.get("uid")),
                (int) requireNonNull(unix.get("gid")),
                "",
                "",
                Map.of(),
                false,
                specialFileOf(mode, (long) requireNonNull(unix.get("rdev"))));
        return entry.with(
                mode & 07777,
                (FileTime) requireNonNull(unix.get("lastModifiedTime")),
                sharedMetadata.computeIfAbsent(metadata, first -> first));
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

    private void add(Entry entry, @Nullable Path content) throws BadInputException {
        budget.admit(entry);
        found.add(new Found(entry, content));
    }

    private Entry read(Found file, LongConsumer progress) throws IOException {
        if (file.content() == null) {
            return file.entry();
        }
        String path = file.entry().path();
        try {
            // An empty file need not be opened, but it is scanned: an empty libfoo.so is a fault.
            Entry entry = file.entry().size() == 0
                    ? files.scan(path, Cursor.over(Bytes.of(new byte[0])))
                    : read(path, file.content(), files, progress);
            if (entry.whyUnopened().isPresent()) {
                places.put(path, file.content());
            }
            return entry.withMetadataOf(file.entry());
        } catch (IOException e) {
            return unreadable(path, e);
        }
    }

    /** Scans one regular file. A failure to read it is recorded in its facts, not thrown. */
    public static Entry scanFile(String path, Path file, FileScanner files, LongConsumer progress) {
        try {
            return read(path, file, files, progress);
        } catch (IOException e) {
            return unreadable(path, e);
        }
    }

    private static Entry read(String path, Path file, FileScanner files, LongConsumer progress) throws IOException {
        try (FileChannel channel = HostFiles.open(file, LinkOption.NOFOLLOW_LINKS)) {
            return files.scan(path, Cursor.over(Bytes.of(channel, progress)));
        }
    }

    private static Entry unreadable(String path, IOException e) {
        return Entry.file(path, 0, FileFacts.unreadable(Failures.describe(e)));
    }

    private static Set<String> virtualMounts() {
        return Mount.all().stream()
                .filter(mount -> VIRTUAL_TYPES.contains(mount.type()))
                .map(Mount::point)
                .collect(Collectors.toSet());
    }
}
