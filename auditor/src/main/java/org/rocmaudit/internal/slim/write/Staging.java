package org.rocmaudit.internal.slim.write;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.IORunnable;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.support.process.Threads;
import org.rocmaudit.internal.support.process.Workers;

/** A hidden directory in which a result is built, and then moved into place. A failure or Ctrl-C deletes it. */
final class Staging implements Closeable {
    private final Path directory;
    private final Thread shutdownHook = new Thread(this::discard);
    private boolean discarded;

    /** Stages inside the destination if that exists, since it may be a mount point, and otherwise beside it. */
    Staging(Path destination) throws IOException {
        Path parent = Files.isDirectory(destination) ? destination : Objects.requireNonNull(destination.getParent());
        directory = AtomicFile.partialIn(parent);
        Runtime.getRuntime().addShutdownHook(shutdownHook);
        create("/", Files::createDirectory);
    }

    Path place(String path) {
        return Names.below(directory, path);
    }

    /** Runs a file operation under the lock, so that no file appears after the shutdown hook has begun to delete. */
    synchronized <T> T create(String path, Workers.IoFunction<Path, T> creation) throws IOException {
        if (discarded) {
            throw Threads.interrupted();
        }
        try {
            return creation.apply(place(path));
        } catch (FileSystemException e) {
            throw new IOException("cannot write " + path.substring(1) + ": " + Failures.describe(e), e);
        }
    }

    OutputStream newFile(String path) throws IOException {
        return create(path, place -> Files.newOutputStream(place, StandardOpenOption.CREATE_NEW));
    }

    FileChannel newChannel(String path) throws IOException {
        return create(
                path,
                place -> FileChannel.open(
                        place, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE));
    }

    /** Ctrl-C waits until this is done, and so cannot delete a part of what is being moved into place. */
    synchronized void publishBy(IORunnable moves) throws IOException {
        if (discarded) {
            throw Threads.interrupted();
        }
        moves.run();
    }

    synchronized void publishFile(String path, Path destination) throws IOException {
        create(path, place -> Files.move(place, destination));
    }

    /** Renames the staging directory to the destination or, if it lies inside the destination, moves its content up. */
    synchronized void publishAll(Path destination) throws IOException {
        create(
                "/",
                top -> destination.equals(top.getParent())
                        ? moveChildrenUp(top, destination)
                        : Files.move(top, destination));
    }

    /** Moves all of the children or, after a failure, leaves none in the destination. */
    private static Path moveChildrenUp(Path top, Path destination) throws IOException {
        List<Path> moved = new ArrayList<>();
        try {
            for (Path child : FileTrees.children(top)) {
                Path target = destination.resolve(child.getFileName());
                move(child, target);
                moved.add(target);
            }
        } catch (IOException e) {
            for (Path part : moved) {
                FileTrees.delete(part);
            }
            throw e;
        }
        return destination;
    }

    /** Linux moves a directory to another parent only if it is writable, so a read-only mode is lifted meanwhile. */
    private static void move(Path source, Path target) throws IOException {
        if (!Files.isDirectory(source, LinkOption.NOFOLLOW_LINKS)) {
            Files.move(source, target);
            return;
        }
        Object mode = Files.getAttribute(source, "unix:mode");
        source.toFile().setWritable(true);
        Files.move(source, target);
        Files.setAttribute(target, "unix:mode", mode);
    }

    private synchronized void discard() {
        discarded = true;
        FileTrees.deleteUnchecked(directory);
    }

    @Override
    public void close() {
        discard();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException alreadyShuttingDown) {
            // The hook finds nothing left to do.
        }
    }
}
