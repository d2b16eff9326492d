package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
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
    private static final String USER_ATTRIBUTE = "user.";
    private static final byte[] ZEROS = new byte[1 << 16];

    private final Staging staging;

    private final Deque<Map.Entry<String, Access>> directories = new ArrayDeque<>();
    private final byte[] buffer = new byte[ZEROS.length];
    private final Set<String> incomplete = new TreeSet<>();

    private DirectorySink(Staging staging) {
        this.staging = staging;
    }

    /** Returns the files whose owner or extended attributes could not be set, as when the user is not root. */
    static Set<String> write(Staging staging, Filler filler) throws IOException {
        DirectorySink sink = new DirectorySink(staging);
        filler.fill(sink);
        // A directory may be read-only, so the modes are set last, children before their parents.
        for (Map.Entry<String, Access> directory : sink.directories) {
            sink.applyAccess(directory.getKey(), directory.getValue());
        }
        return sink.incomplete;
    }

    private void applyAccess(String path, Access access) throws IOException {
        UnixOwner owner = access.owner();
        for (Map.Entry<String, String> attribute : owner.attributes().entrySet()) {
            if (attribute.getKey().startsWith(USER_ATTRIBUTE)) {
                String name = attribute.getKey().substring(USER_ATTRIBUTE.length());
                tryToSet(path, "user:" + name, Names.encode(attribute.getValue()));
            } else {
                incomplete.add(path);
            }
        }
        if (owner.user() != 0 || owner.group() != 0) {
            tryToSet(path, "unix:gid", owner.group());
            tryToSet(path, "unix:uid", owner.user());
        }
        Files.setAttribute(staging.place(path), "unix:mode", access.mode());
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

    /** Leaves a hole for each block of zeros. The last block is always written, since it gives the file its size. */
    @Override
    public void file(String path, Access access, long size, InputStream content) throws IOException {
        try (FileChannel out = staging.create(
                path, place -> FileChannel.open(place, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE))) {
            long at = 0;
            int count;
            while ((count = content.readNBytes(buffer, 0, buffer.length)) > 0) {
                boolean isHole = at + count < size && Arrays.equals(buffer, ZEROS);
                ByteBuffer block = ByteBuffer.wrap(buffer, 0, count);
                while (!isHole && block.hasRemaining()) {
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
