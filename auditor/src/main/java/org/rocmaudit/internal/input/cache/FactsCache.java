package org.rocmaudit.internal.input.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.HostFiles;

/**
 * Keeps the facts of a package, a layer or a large file as gzipped JSON. The key is its digest or stamp, and the
 * reader's version. If an entry is absent or damaged, the content is simply read again.
 */
public final class FactsCache {
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);
    private static final int DISK_BLOCK_SIZE = 4096;

    private final @Nullable Path directory;
    private final IOSupplier<String> versionSource;
    private @Nullable String readerVersion;
    private final Consumer<String> warnings;
    private final AtomicBoolean warned = new AtomicBoolean();
    private final AtomicBoolean grew = new AtomicBoolean();

    /** A null directory turns the cache off. */
    public FactsCache(@Nullable Path directory, IOSupplier<String> versionSource, Consumer<String> warnings) {
        this.directory = directory;
        this.versionSource = versionSource;
        this.warnings = warnings;
    }

    /**
     * Returns the cached facts, or calls {@code read}, which must verify the digest, and caches its result. A local
     * file could differ from its stated digest, so a marker file records the {@link Blob#fileStamp} with which it was last
     * verified. Without that marker, the file is hashed before cached facts are trusted.
     */
    public <T> T getOrRead(Digest digest, Blob blob, Class<T> type, IOSupplier<T> read) throws IOException {
        if (directory == null || !blob.isCacheable()) {
            return read.get();
        }
        Path entry = directory.resolve(fileName(readerVersion() + type.getName() + digest) + ".json.gz");
        FileStamp stamp = blob.fileStamp().orElse(null);
        Path verifiedMarker = stamp == null ? null : directory.resolve(fileName(digest + stamp.text()) + ".verified");
        T facts = load(entry, type);
        boolean verified = verifiedMarker == null || Files.exists(verifiedMarker);
        if (facts == null || !(verified || hasDigest(blob, digest))) {
            facts = read.get();
            store(entry, encode(facts));
        }
        if (verifiedMarker != null && !verified && requireNonNull(stamp).isSettled()) {
            store(verifiedMarker, new byte[0]);
        }
        return facts;
    }

    /**
     * For a file of this machine, whose facts depend on its path in the input too.
     *
     * @param isWorthKeeping asked once the file has been read
     */
    public Entry getOrRead(Path file, String path, IOSupplier<Entry> read, Predicate<Entry> isWorthKeeping)
            throws IOException {
        // The stamp of a file that this user may not read must not open its facts.
        return !Files.isReadable(file)
                ? read.get()
                : getOrRead(
                        List.of(file), path, Entry.class, read, entry -> isWorthKeeping.test(entry) && isSaved(file));
    }

    /** A program that has a file mapped changes its times only when it writes to a page that was saved. */
    private static boolean isSaved(Path file) {
        try (FileChannel channel = HostFiles.open(file)) {
            channel.force(/* metaData= */ false);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** For an answer that follows from some files of this machine, and from what {@code question} says. */
    public <T> T getOrRead(
            List<Path> files, String question, Class<T> type, IOSupplier<T> work, Predicate<T> isWorthKeeping)
            throws IOException {
        String stamps = directory == null ? null : settledStamps(files);
        if (directory == null || stamps == null) {
            return work.get();
        }
        Path cached = directory.resolve(fileName(readerVersion() + type.getName() + stamps + question) + ".json.gz");
        T answer = load(cached, type);
        if (answer == null) {
            answer = work.get();
            if (isWorthKeeping.test(answer) && stamps.equals(settledStamps(files))) {
                store(cached, encode(answer));
            }
        }
        return answer;
    }

    /** Null if a change of one of the files could go unseen. */
    private static @Nullable String settledStamps(List<Path> files) throws IOException {
        StringBuilder stamps = new StringBuilder();
        for (Path file : files) {
            FileStamp stamp = FileStamp.of(file);
            if (!stamp.isSettled()) {
                return null;
            }
            stamps.append(stamp.text());
        }
        return stamps.toString();
    }

    private synchronized String readerVersion() throws IOException {
        if (readerVersion == null) {
            readerVersion = versionSource.get();
        }
        return readerVersion;
    }

    private static String fileName(String key) {
        return Digest.sha256(key.getBytes(UTF_8)).hex();
    }

    private static boolean hasDigest(Blob blob, Digest digest) throws IOException {
        try (InputStream in = blob.open()) {
            return new DigestingStream(in, digest.algorithm(), Long.MAX_VALUE)
                    .finish()
                    .equals(digest);
        }
    }

    /** Null if the entry is absent or damaged. The gzip checksum detects damage. */
    private static <T> @Nullable T load(Path entry, Class<T> type) {
        try (InputStream file = Files.newInputStream(entry);
                InputStream in = new GZIPInputStream(file, 1 << 16)) {
            T facts = Json.read(in, type);
            // trim evicts by this time. A failure to set it is ignored, so that a read-only cache works.
            entry.toFile().setLastModified(System.currentTimeMillis());
            return facts;
        } catch (IOException absentOrDamaged) {
            return null;
        }
    }

    private static byte[] encode(Object facts) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Json.writeCompact(facts, new GZIPOutputStream(packed, 1 << 16));
        return packed.toByteArray();
    }

    private void store(Path file, byte[] content) {
        try {
            Files.createDirectories(file.getParent());
            AtomicFile.write(file, content);
            grew.set(true);
        } catch (IOException e) {
            if (!warned.getAndSet(true)) {
                warnings.accept("cannot write the cache in " + directory + ": " + Failures.describe(e)
                        + "; going on without it");
            }
        }
    }

    /** Evicts the least recently used entries beyond the size, and deletes the partial files of killed runs. */
    public void trim(long maxSize) {
        File[] files =
                directory == null || !grew.get() ? null : directory.toFile().listFiles();
        if (files == null) {
            return;
        }
        record CacheFile(File file, long time) {}
        List<CacheFile> newestFirst = Stream.of(files)
                .map(file -> new CacheFile(file, file.lastModified()))
                .sorted(Comparator.comparingLong(CacheFile::time).reversed())
                .toList();
        long size = 0;
        for (CacheFile cached : newestFirst) {
            size += Math.max(DISK_BLOCK_SIZE, cached.file().length());
            boolean partial = cached.file().getName().endsWith(AtomicFile.PARTIAL_SUFFIX);
            // A recent partial file may belong to another run that is still writing it.
            boolean abandoned = System.currentTimeMillis() - cached.time() > ABANDONED_AFTER.toMillis();
            if (partial ? abandoned : size > maxSize) {
                cached.file().delete();
            }
        }
    }
}
