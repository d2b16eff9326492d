package org.rocmaudit.internal.slim.write;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.support.process.Threads;
import org.rocmaudit.internal.support.process.Workers;

/** A hidden directory in which a result grows. It is gone after any failure, and after Ctrl-C. */
final class Staging implements Closeable {
    private final Path directory;
    private final Thread shutdownHook = new Thread(this::discard);
    private boolean discarded;

    /** It lies in the destination where that exists, as it may be a mount point, and otherwise beside it. */
    Staging(Path destination) throws IOException {
        Path parent = Files.isDirectory(destination) ? destination : Objects.requireNonNull(destination.getParent());
        directory = AtomicFile.partialIn(parent);
        Runtime.getRuntime().addShutdownHook(shutdownHook);
        create("/", Files::createDirectory);
    }

    Path place(String path) {
        return Names.below(directory, path);
    }

    /** Nothing new may appear once the clean-up has begun. */
    synchronized <T> T create(String path, Workers.Task<Path, T> creation) throws IOException {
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

    synchronized void publishFile(String path, Path destination) throws IOException {
        create(path, place -> Files.move(place, destination));
    }

    synchronized void publishAll(Path destination) throws IOException {
        create("/", top -> {
            if (!destination.equals(top.getParent())) {
                return Files.move(top, destination);
            }
            List<Path> moved = new ArrayList<>();
            try {
                for (Path child : FileTrees.children(top)) {
                    moveUp(child, destination);
                    moved.add(destination.resolve(child.getFileName()));
                }
            } catch (IOException e) {
                for (Path part : moved) {
                    FileTrees.delete(part);
                }
                throw e;
            }
            return destination;
        });
    }

    /** Moving a directory takes the right to write it. */
    private static void moveUp(Path child, Path destination) throws IOException {
        Path target = destination.resolve(child.getFileName());
        Object mode =
                Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS) ? Files.getAttribute(child, "unix:mode") : null;
        if (mode != null) {
            child.toFile().setWritable(true);
        }
        Files.move(child, target);
        if (mode != null) {
            Files.setAttribute(target, "unix:mode", mode);
        }
    }

    private synchronized void discard() {
        discarded = true;
        try {
            FileTrees.delete(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
