package org.rocmaudit.internal.support.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file so that it is either whole or untouched, and keeps its owner, its mode and the links to it. */
public final class AtomicFile {
    public static final String PARTIAL_SUFFIX = ".partial";
    private static final int MOST_LINKS = 40;

    private AtomicFile() {}

    /** Where the links end, even if nothing is there yet. A descriptor such as /dev/fd/3 is not followed to its file. */
    public static Path target(Path path) throws IOException {
        Path at = path.toAbsolutePath();
        for (int links = 0; links < MOST_LINKS; links++) {
            if (Files.isDirectory(at)) {
                return at.toRealPath();
            }
            at = requireNonNull(at.getParent()).toRealPath().resolve(at.getFileName());
            if (!Files.isSymbolicLink(at) || at.startsWith("/proc")) {
                return at;
            }
            at = at.resolveSibling(Files.readSymbolicLink(at));
        }
        throw new IOException("too many levels of symbolic links");
    }

    /** Whether it is a device, a pipe or an open descriptor, which is added to and never replaced. */
    public static boolean isStream(Path target) {
        return Files.isSymbolicLink(target)
                || (Files.exists(target) && !Files.isRegularFile(target) && !Files.isDirectory(target));
    }

    /** A name that is free in this directory, for what is not whole yet. */
    public static Path partialIn(Path directory) {
        return directory.resolve(
                ".rocm-audit-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + PARTIAL_SUFFIX);
    }

    /** Fails as writing this file would. {@code target} comes from {@link #target}. */
    public static void requireWritable(Path target) throws IOException {
        if (!Files.exists(target)) {
            tryToCreateFileIn(requireNonNull(target.getParent()));
        } else if (Files.isDirectory(target)) {
            throw new IOException("it is a directory");
        } else if (!Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString());
        }
    }

    /** Fails as creating this directory, or a file in it, would. */
    public static void requireWritableDirectory(Path directory) throws IOException {
        if (!Files.exists(directory)) {
            tryToCreateFileIn(requireNonNull(directory.getParent()));
        } else if (Files.isDirectory(directory)) {
            tryToCreateFileIn(directory);
        } else {
            throw new IOException("it is a file");
        }
    }

    /** Permissions do not tell all: even root cannot create a file in /proc. */
    private static void tryToCreateFileIn(Path directory) throws IOException {
        Files.delete(Files.createFile(partialIn(directory)));
    }

    public static void write(Path path, byte[] content) throws IOException {
        Path target = target(path);
        if (isStream(target)) {
            Files.write(target, content, StandardOpenOption.APPEND);
            return;
        }
        Path partial = partialIn(requireNonNull(target.getParent()));
        partial.toFile().deleteOnExit();
        try {
            if (!Files.exists(target)) {
                Files.move(
                        Files.write(partial, content, StandardOpenOption.CREATE_NEW),
                        target,
                        StandardCopyOption.ATOMIC_MOVE);
            } else if (!replace(target, partial, content)) {
                Files.write(target, content);
            }
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** False where only writing in place keeps the file what it is: another's, one with hard links, or a mount. */
    private static boolean replace(Path target, Path partial, byte[] content) throws IOException {
        if (!Files.isWritable(requireNonNull(target.getParent())) || !Files.isReadable(target)) {
            return false;
        }
        // The copy brings the extended attributes too, and with them any access control list.
        Files.write(Files.copy(target, partial, StandardCopyOption.COPY_ATTRIBUTES), content);
        String identity = "unix:uid,gid,mode,nlink";
        if (!Files.readAttributes(partial, identity).equals(Files.readAttributes(target, identity))) {
            return false;
        }
        try {
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (FileSystemException mounted) {
            return false;
        }
    }
}
