package org.rocmaudit.internal.input.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileSource;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.model.facts.Once;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.Mount;
import org.rocmaudit.internal.support.process.Workers;

/** A directory of this machine that is an input. Its files are looked at one by one through {@link #top}, or all by {@link #scan}. */
public final class DiskDirectory {
    private static final Set<String> VIRTUAL_DIRECTORIES = Set.of("/proc", "/sys", "/dev", "/run");
    private static final List<String> VIRTUAL_TYPES = Words.split(
            "proc sysfs devtmpfs devpts cgroup cgroup2 debugfs tracefs securityfs configfs bpf autofs nsfs mqueue rpc_pipefs binfmt_misc");

    /** Small files are handed to the workers in batches of about this many bytes. Opening one counts as reading some. */
    private static final long BATCH_BYTES = 1 << 20;

    private static final long BYTES_FOR_OPENING = 16 << 10;

    private static final Set<String> LIKELY_PLACES = Set.of("usr", "bin", "lib");

    private final DiskReader reader;
    private final Workers workers;
    private final Bounds bounds;
    private final EntryBudget budget;
    private final Object topDevice;
    private final DiskFile top;
    private final Set<String> virtualMounts = Mount.all().stream()
            .filter(mount -> VIRTUAL_TYPES.contains(mount.type()))
            .map(Mount::point)
            .collect(Collectors.toSet());
    private final Map<Object, Once<Entry>> byInode = new ConcurrentHashMap<>();
    private final Map<Metadata, Metadata> sharedMetadata = new ConcurrentHashMap<>();

    /**
     * Where the input ends.
     *
     * @param foreign the paths that are no part of the input, such as /DEBIAN; they get no entry
     * @param excluded the paths that the user left out; each gets an entry that says so
     */
    public record Bounds(Predicate<String> foreign, Predicate<String> excluded, boolean oneFileSystem) {}

    /**
     * The result of a scan.
     *
     * @param places the file behind each archive and symlink
     */
    public record Scan(List<Entry> entries, Map<String, Path> places) {}

    public DiskDirectory(Path directory, Bounds bounds, DiskReader reader, Workers workers) throws IOException {
        this.reader = reader;
        this.workers = workers;
        this.bounds = bounds;
        budget = new EntryBudget(reader.files().context().limits());
        topDevice = Files.getAttribute(directory, "unix:dev");
        top = new DiskFile(this, directory.toRealPath(), "");
        top.open();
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

    public FileSource top() {
        return top;
    }

    /** The entries of everything in the directory, without opening a file. */
    public List<Entry> statuses() {
        return files().stream().map(DiskFile::status).toList();
    }

    private List<DiskFile> files() {
        List<DiskFile> files = new ArrayList<>();
        addBelow(top, files);
        return files;
    }

    private static void addBelow(DiskFile directory, List<DiskFile> files) {
        for (DiskFile child : directory.listing().values()) {
            if (!child.isGone()) {
                files.add(child);
                addBelow(child, files);
            }
        }
    }

    /** Whether a path exists, without following any link. */
    public boolean has(String path) {
        DiskFile at = top;
        for (String name : PosixPath.components(path)) {
            at = at == null ? null : at.listing().get(name);
        }
        return at != null;
    }

    /** Reads files until it meets a binary, and looks in the likely places first. */
    public boolean hasAuditableFile() {
        return hasAuditableFile(top);
    }

    private static boolean hasAuditableFile(DiskFile file) {
        return file.ownFacts().isAuditable()
                || file.listing().entrySet().stream()
                        .sorted(Comparator.comparing(child -> !LIKELY_PLACES.contains(child.getKey())))
                        .anyMatch(child -> hasAuditableFile(child.getValue()));
    }

    /** Reads every file. */
    public Scan scan() throws IOException {
        return scan(any -> true);
    }

    /** Lists every file, and reads only those that are named as archives. */
    public Scan scanArchives() throws IOException {
        return scan(file -> ArchiveFormats.byName(file.status().path()).isPresent());
    }

    private Scan scan(Predicate<DiskFile> isRead) throws IOException {
        List<DiskFile> files;
        try {
            files = files();
        } catch (UncheckedIOException overBudget) {
            throw requireNonNull(overBudget.getCause());
        }
        readAll(files.stream().filter(isRead).toList());
        Scan scan = new Scan(new ArrayList<>(files.size()), new HashMap<>());
        IdentityHashMap<Entry, String> firstNames = new IdentityHashMap<>();
        for (DiskFile file : files) {
            Entry entry = isRead.test(file) ? asListed(file, firstNames) : file.status();
            scan.entries().add(entry);
            if (entry.type() == EntryType.SYMLINK || entry.whyUnopened().isPresent()) {
                scan.places().put(entry.path(), file.file());
            }
        }
        return scan;
    }

    /** As in an archive, a file's first name has its entry, and each further one is a hard link to that. */
    private static Entry asListed(DiskFile file, IdentityHashMap<Entry, String> firstNames) {
        String path = file.status().path();
        Entry shared = file.entry();
        String firstName = firstNames.putIfAbsent(shared, path);
        if (firstName != null) {
            return Entry.hardLink(path, firstName).withFacts(file.ownFacts());
        }
        return shared.path().equals(path)
                ? shared
                : Entry.file(path, shared.size(), file.ownFacts()).withMetadataOf(shared);
    }

    /** Reads files in parallel, the large ones first. */
    public void readAll(List<? extends FileSource> files) {
        record Batch(List<? extends FileSource> files, long bytes) {}
        List<Batch> batches = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < files.size(); i++) {
            bytes += files.get(i).status().size() + BYTES_FOR_OPENING;
            if (bytes >= BATCH_BYTES || i == files.size() - 1) {
                batches.add(new Batch(files.subList(start, i + 1), bytes));
                start = i + 1;
                bytes = 0;
            }
        }
        try {
            workers.map(
                    batches,
                    Batch::bytes,
                    batch -> batch.files().stream().map(FileSource::ownFacts).toList());
        } catch (IOException interrupted) {
            throw new UncheckedIOException(interrupted);
        }
    }

    DiskReader reader() {
        return reader;
    }

    Bounds bounds() {
        return bounds;
    }

    boolean isOnOwnFileSystem(Object device) {
        return !bounds.oneFileSystem() || device.equals(topDevice);
    }

    boolean isVirtual(Path directory) {
        return virtualMounts.contains(directory.toString());
    }

    /** For a file that has several names. */
    Entry readOnce(Object inode, Supplier<Entry> reading) {
        Once<Entry> entry = byInode.computeIfAbsent(inode, key -> new Once<>(reading));
        synchronized (entry) {
            return entry.get();
        }
    }

    Metadata shared(Metadata metadata) {
        return sharedMetadata.computeIfAbsent(metadata, first -> first);
    }

    /** A search that a limit cuts short proves nothing, so this ends the run if the directory is read on demand. */
    synchronized Entry admit(Entry entry) {
        try {
            budget.admit(entry);
            return entry;
        } catch (BadInputException e) {
            throw new UncheckedIOException(top.file() + ": " + Failures.describe(e), e);
        }
    }
}
