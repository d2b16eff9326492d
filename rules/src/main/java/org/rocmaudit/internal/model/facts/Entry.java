package org.rocmaudit.internal.model.facts;

import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One member of a package, layer or directory, as it was read. {@link TreeBuilder} makes a {@link Node} of it.
 *
 * @param path absolute within that input
 * @param link the target of a symbolic or hard link
 * @param mode the permission bits, or {@link #NO_MODE} where the input has none
 * @param time when it was last changed, in nanoseconds since 1970, or {@link #NO_TIME}
 */
public record Entry(
        String path,
        EntryType type,
        long size,
        @Nullable String link,
        @Nullable FileFacts facts,
        int mode,
        long time,
        Metadata metadata)
        implements FileSource {
    public static final int NO_MODE = -1;
    public static final long NO_TIME = Long.MIN_VALUE;

    public Entry(String path, EntryType type, long size, @Nullable String link, @Nullable FileFacts facts) {
        this(path, type, size, link, facts, NO_MODE, NO_TIME, Metadata.ROOT);
    }

    public static Entry file(String path, long size, FileFacts facts) {
        return new Entry(path, EntryType.FILE, size, null, facts.isEmpty() ? null : facts);
    }

    public static Entry of(String path, EntryType type) {
        return new Entry(path, type, 0, null, null);
    }

    public static Entry symlink(String path, String target) {
        return new Entry(path, EntryType.SYMLINK, 0, target, null);
    }

    public static Entry hardLink(String path, String existing) {
        return new Entry(path, EntryType.HARD_LINK, 0, existing, null);
    }

    public static Entry unopened(String path, long size, Unopened why) {
        return file(path, size, FileFacts.unopened(why));
    }

    @Override
    public Entry status() {
        return this;
    }

    @Override
    public Entry entry() {
        return this;
    }

    public Entry withMode(int newMode) {
        return new Entry(path, type, size, link, facts, newMode, time, metadata);
    }

    public Entry with(int newMode, FileTime newTime, Metadata newMetadata) {
        return new Entry(path, type, size, link, facts, newMode, newTime.to(TimeUnit.NANOSECONDS), newMetadata);
    }

    public Entry with(Metadata other) {
        return new Entry(path, type, size, link, facts, mode, time, other);
    }

    /** Takes the mode, time and metadata of another entry. */
    public Entry withMetadataOf(Entry other) {
        return new Entry(path, type, size, link, facts, other.mode, other.time, other.metadata);
    }

    public Entry withSize(long newSize) {
        return new Entry(path, type, newSize, link, facts, mode, time, metadata);
    }

    public Entry notLaterThan(long latest) {
        return time <= latest ? this : new Entry(path, type, size, link, facts, mode, latest, metadata);
    }

    public Optional<Instant> modified() {
        return time == NO_TIME ? Optional.empty() : Optional.of(Instant.EPOCH.plusNanos(time));
    }

    public Entry withFacts(@Nullable FileFacts other) {
        return new Entry(path, type, size, link, other, mode, time, metadata);
    }

    public Entry movedTo(String newPath) {
        return new Entry(newPath, type, size, link, facts, mode, time, metadata);
    }

    public boolean lacksExecuteBit() {
        return mode != NO_MODE && (mode & 0111) == 0;
    }

    public Optional<Unopened> whyUnopened() {
        return Optional.ofNullable(facts).map(FileFacts::unopened);
    }

    public boolean isAuditable() {
        return facts != null && facts.isAuditable();
    }

    public boolean isForWindows() {
        return facts != null && facts.isForWindows();
    }

    /** This entry as it is when its whole input is placed below a directory. */
    public Entry under(String directory) {
        String movedLink = type == EntryType.HARD_LINK ? PosixPath.clean(directory + "/" + link) : link;
        return new Entry(PosixPath.clean(directory + "/" + path), type, size, movedLink, facts, mode, time, metadata);
    }
}
