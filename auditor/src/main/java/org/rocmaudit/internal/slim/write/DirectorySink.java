package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.model.facts.UnixOwner;
import org.rocmaudit.internal.support.Names;

/** Writes into a new directory. Nothing that exists is opened or replaced, so no link in it is ever followed. */
final class DirectorySink implements Sink {
    private final Staging staging;
    private static final String USER_ATTRIBUTE = "user.";
    private static final byte[] ZEROS = new byte[1 << 16];

    private final Deque<Map.Entry<String, Access>> directories = new ArrayDeque<>();
    private final byte[] buffer = new byte[ZEROS.length];
    private final Set<String> incomplete = new TreeSet<>();

    private DirectorySink(Staging staging) {
        this.staging = staging;
    }

    /** Returns the files whose owner or extended attributes this user and file system could not give them. */
    static Set<String> write(Staging staging, Filler filler) throws IOException {
        DirectorySink sink = new DirectorySink(staging);
        filler.fill(sink);
        // A directory may be read-only, so its mode comes when all is in it.
        for (Map.Entry<String, Access> directory : sink.directories) {
            sink.applyAccess(directory.getKey(), directory.getValue());
        }
        return sink.incomplete;
    }

    private void applyAccess(String path, Access access) throws IOException {
        Path place = staging.place(path);
        UnixOwner owner = access.owner();
        for (Map.Entry<String, String> attribute : owner.attributes().entrySet()) {
            if (attribute.getKey().startsWith(USER_ATTRIBUTE)) {
                tryToSet(
                        path,
                        "user:" + attribute.getKey().substring(USER_ATTRIBUTE.length()),
                        Names.encode(attribute.getValue()));
            } else {
                incomplete.add(path);
            }
        }
        if (owner.user() != 0 || owner.group() != 0) {
            tryToSet(path, "unix:gid", owner.group());
            tryToSet(path, "unix:uid", owner.user());
        }
        Files.setAttribute(place, "unix:mode", access.mode());
    }

    private void tryToSet(String path, String attribute, Object value) throws IOException {
        try {
            Files.setAttribute(staging.place(path), attribute, value);
        } catch (FileSystemException notPermitted) {
            incomplete.add(path);
        }
    }

    @Override
    public void directory(String path, Access access) throws IOException {
        staging.create(path, Files::createDirectory);
        directories.push(Map.entry(path, access));
    }

    /** A block of zeros becomes a hole, but for the last, which gives the file its size. */
    @Override
    public void file(String path, Access access, long size, InputStream content) throws IOException {
        try (FileChannel out = staging.create(
                path, place -> FileChannel.open(place, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE))) {
            long at = 0;
            for (int count = content.readNBytes(buffer, 0, buffer.length);
                    count > 0;
                    count = content.readNBytes(buffer, 0, buffer.length)) {
                boolean hole = at + count < size && Arrays.equals(buffer, ZEROS);
                for (ByteBuffer block = ByteBuffer.wrap(buffer, 0, hole ? 0 : count); block.hasRemaining(); ) {
                    out.write(block, at + block.position());
                }
                at += count;
            }
        }
        applyAccess(path, access);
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
