package org.rocmaudit.internal.model.facts;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One member of a package, layer or directory, as it was read. {@link TreeBuilder} makes a {@link Node} of it.
 *
 * @param path absolute within that input
 * @param link the target of a symbolic or hard link
 * @param mode the permission bits of a file or directory, or {@link #NO_MODE} where the input has none
 */
public record Entry(
        String path,
        EntryType type,
        long size,
        @Nullable String link,
        @Nullable FileFacts facts,
        int mode,
        UnixOwner owner) {
    public static final int NO_MODE = -1;

    public Entry(String path, EntryType type, long size, @Nullable String link, @Nullable FileFacts facts) {
        this(path, type, size, link, facts, NO_MODE, UnixOwner.ROOT);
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

    public static Entry unopened(String path, long size, Unopened why) {
        return file(path, size, FileFacts.unopened(why));
    }

    public Entry withMode(int newMode) {
        return new Entry(path, type, size, link, facts, newMode, owner);
    }

    public Entry ownedBy(UnixOwner other) {
        return new Entry(path, type, size, link, facts, mode, other);
    }

    public Entry withAccessOf(Entry other) {
        return new Entry(path, type, size, link, facts, other.mode, other.owner);
    }

    public Entry withFacts(@Nullable FileFacts other) {
        return new Entry(path, type, size, link, other, mode, owner);
    }

    public Entry movedTo(String newPath) {
        return new Entry(newPath, type, size, link, facts, mode, owner);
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
        return new Entry(PosixPath.clean(directory + "/" + path), type, size, movedLink, facts, mode, owner);
    }
}
