package org.rocmaudit.internal.support.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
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

    /** Where the symbolic links of a path end, even if nothing is there yet. A descriptor such as /dev/fd/3 is not followed to its file. */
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

    /** Whether a {@link #target} is a device, a pipe or an open descriptor, which is added to and never replaced. */
    public static boolean isStream(Path target) {
        return Files.isSymbolicLink(target)
                || (Files.exists(target) && !Files.isRegularFile(target) && !Files.isDirectory(target));
    }

    /** A new name in this directory, for a file that is still being written. */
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
        } else if (!writeAndRename(target, content)) {
            writeInPlace(target, content);
        }
    }

    /** False where a rename would not keep the file what it is: one with hard links, another user's, or a mount. */
    private static boolean writeAndRename(Path target, byte[] content) throws IOException {
        Path directory = requireNonNull(target.getParent());
        boolean exists = Files.exists(target);
        if (exists && (hasHardLinks(target) || !Files.isWritable(directory) || !Files.isReadable(target))) {
            return false;
        }
        Path partial = partialIn(directory);
        partial.toFile().deleteOnExit();
        try {
            if (exists) {
                return replace(target, partial, content);
            }
            Files.write(partial, content, StandardOpenOption.CREATE_NEW);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static boolean hasHardLinks(Path file) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:nlink") > 1;
    }

    private static boolean replace(Path target, Path partial, byte[] content) throws IOException {
        // The copy brings the extended attributes too, and with them any access control list.
        Files.copy(target, partial, StandardCopyOption.COPY_ATTRIBUTES);
        String access = "unix:uid,gid,mode";
        if (!Files.readAttributes(partial, access).equals(Files.readAttributes(target, access))) {
            return false;
        }
        Files.write(partial, content);
        try {
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (FileSystemException mounted) {
            return false;
        }
    }

    /** The part that makes the file grow is written first, so that a full disk shows before any old byte is lost. */
    private static void writeInPlace(Path target, byte[] content) throws IOException {
        try (FileChannel file = FileChannel.open(target, StandardOpenOption.WRITE)) {
            long oldSize = file.size();
            int overlap = (int) Math.min(oldSize, content.length);
            try {
                writeRange(file, content, overlap, content.length);
            } catch (IOException full) {
                file.truncate(oldSize);
                throw full;
            }
            writeRange(file, content, 0, overlap);
            file.truncate(content.length);
        }
    }

    private static void writeRange(FileChannel file, byte[] content, int start, int end) throws IOException {
        ByteBuffer range = ByteBuffer.wrap(content, start, end - start);
        while (range.hasRemaining()) {
            file.write(range, range.position());
        }
    }
}
