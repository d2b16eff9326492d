package org.rocmaudit.internal.extract.write;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.rocmaudit.internal.io.Names;

/** Writes into a new directory. Nothing that exists is opened or replaced, so no link in it is ever followed. */
final class DirectorySink implements Sink {
    private final Staging staging;
    private final Deque<Map.Entry<Path, Integer>> modes = new ArrayDeque<>();
    private final byte[] buffer = new byte[1 << 18];

    private DirectorySink(Staging staging) {
        this.staging = staging;
    }

    static void write(Staging staging, Filler filler) throws IOException {
        DirectorySink sink = new DirectorySink(staging);
        filler.fill(sink);
        // A directory may be read-only, so its mode comes when all is in it.
        for (Map.Entry<Path, Integer> directory : sink.modes) {
            setMode(directory.getKey(), directory.getValue());
        }
    }

    private static void setMode(Path path, int mode) throws IOException {
        Files.setAttribute(path, "unix:mode", mode);
    }

    @Override
    public void directory(String path, int mode) throws IOException {
        modes.push(Map.entry(staging.create(path, Files::createDirectory), mode));
    }

    @Override
    public void file(String path, int mode, long size, InputStream content) throws IOException {
        try (OutputStream out = staging.newFile(path)) {
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                out.write(buffer, 0, count);
            }
        }
        setMode(staging.place(path), mode);
    }

    @Override
    public void hardLink(String path, String existing) throws IOException {
        staging.create(path, place -> Files.createLink(place, staging.place(existing)));
    }

    @Override
    public void symlink(String path, String target) throws IOException {
        staging.create(path, place -> Files.createSymbolicLink(place, Names.path(target)));
    }
}
