package org.rocmaudit.internal.read.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.EntryType;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Bytes;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.Mount;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.io.Workers;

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

    private final FileScanner files;
    private final EntryBudget budget;
    private final Predicate<String> excluded;
    private final Set<String> virtualMounts = virtualMounts();
    private final List<Found> found = new ArrayList<>();
    private final Map<Object, String> firstPathOfInode = new HashMap<>();

    private record Found(Entry entry, @Nullable Path content) {}

    private DirectoryScanner(FileScanner files, Predicate<String> excluded) {
        this.files = files;
        this.budget = new EntryBudget(files.context().limits());
        this.excluded = excluded;
    }

    /** The directories of a root file system that the kernel fills. */
    public static boolean isVirtual(String path) {
        return VIRTUAL_DIRECTORIES.contains(path);
    }

    public static List<Entry> scan(
            Path top, Predicate<String> excluded, FileScanner files, Workers workers, LongConsumer progress)
            throws IOException {
        DirectoryScanner scanner = new DirectoryScanner(files, excluded);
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
        return scanned.stream().flatMap(List::stream).toList();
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
                if (!excluded.test(path)) {
                    visit(child, path);
                }
            } catch (FileSystemException e) {
                // A live system changes while it is read; what has gone is no longer part of it.
                if (!(e instanceof NoSuchFileException)) {
                    found.add(new Found(unreadable(path, e), null));
                }
            }
        }
    }

    private void visit(Path child, String path) throws IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isDirectory()) {
            add(Entry.of(path, EntryType.DIRECTORY), null);
            if (!virtualMounts.contains(child.toString())) {
                walk(child, path);
            }
        } else if (attributes.isSymbolicLink()) {
            add(Entry.symlink(path, Names.of(Files.readSymbolicLink(child))), null);
        } else if (!attributes.isRegularFile()) {
            add(Entry.of(path, EntryType.SPECIAL), null);
        } else {
            String first =
                    attributes.fileKey() == null ? null : firstPathOfInode.putIfAbsent(attributes.fileKey(), path);
            if (first != null) {
                add(new Entry(path, EntryType.HARD_LINK, 0, first, null), null);
            } else {
                boolean empty = attributes.size() == 0;
                // An empty file need not be opened, but under some names it is a fault.
                add(
                        empty
                                ? files.scan(path, Cursor.over(Bytes.of(new byte[0])))
                                : Entry.file(path, attributes.size(), FileFacts.NONE),
                        empty ? null : child);
            }
        }
    }

    private void add(Entry entry, @Nullable Path content) throws BadInputException {
        budget.admit(entry);
        found.add(new Found(entry, content));
    }

    private Entry read(Found file, LongConsumer progress) throws IOException {
        if (file.content() == null) {
            return file.entry();
        }
        try (FileChannel channel =
                FileChannel.open(file.content(), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
            return files.scan(file.entry().path(), Cursor.over(Bytes.of(channel, progress)));
        } catch (FileSystemException | BadInputException e) {
            return unreadable(file.entry().path(), e);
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
