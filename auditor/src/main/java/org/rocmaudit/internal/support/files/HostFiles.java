package org.rocmaudit.internal.support.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Opens every file of this machine that a run reads, so that a report never replaces one of them. The command line
 * starts to {@link #watch} the files that it means to replace, and asks {@link #wasRead} just before it does.
 *
 * <p>The state is static because a process makes one run. Only the watched files are remembered, as an input can have
 * a million others.
 */
public final class HostFiles {
    /** Whether each watched file was read. The key is its device and inode, so a read through any link counts. */
    private static final Map<Object, Boolean> WAS_READ = new ConcurrentHashMap<>();

    private static final Set<Path> WATCHED = ConcurrentHashMap.newKeySet();

    private HostFiles() {}

    /** The watching of some files, until it is stopped. */
    public record Watch(List<Path> files, List<Object> keys) {
        public void stop() {
            files.forEach(WATCHED::remove);
            keys.forEach(WAS_READ::remove);
        }
    }

    public static Watch watch(List<Path> files) {
        List<Object> keys = new ArrayList<>();
        for (Path file : files) {
            keyOf(file).ifPresent(keys::add);
        }
        keys.forEach(key -> WAS_READ.put(key, false));
        WATCHED.addAll(files);
        return new Watch(files, keys);
    }

    /** False for a file that is not watched. */
    public static boolean wasRead(Path file) {
        return keyOf(file).map(WAS_READ::get).orElse(false);
    }

    /** For a file that counts as read without being opened, as when its facts come from the cache. */
    public static void noteRead(Path file) {
        if (!WAS_READ.isEmpty()) {
            keyOf(file).ifPresent(key -> WAS_READ.replace(key, true));
        }
    }

    /** For an input that is read only in part. A file in it that the question did not need is no less the user's. */
    public static void noteReadBelow(Path directory) throws IOException {
        for (Path file : WATCHED) {
            if (Files.isRegularFile(file)
                    && Files.size(file) > 0
                    && file.toRealPath().startsWith(directory.toRealPath())) {
                noteRead(file);
            }
        }
    }

    public static FileChannel open(Path file, LinkOption... options) throws IOException {
        noteRead(file);
        return FileChannel.open(file, options);
    }

    public static InputStream newInputStream(Path file) throws IOException {
        noteRead(file);
        return Files.newInputStream(file);
    }

    public static byte[] readAllBytes(Path file) throws IOException {
        noteRead(file);
        return Files.readAllBytes(file);
    }

    private static Optional<Object> keyOf(Path file) {
        try {
            return Optional.ofNullable(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
