package org.rocmaudit.internal.slim.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.function.IORunnable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.support.files.Libc;

/** Writes into a new directory. Nothing that exists is opened or replaced, so no link in it is ever followed. */
final class DirectorySink implements Sink {
    private static final int SET_USER = 04000;
    private static final int SET_GROUP = 02000;

    private final Staging staging;
    private final Libc libc = new Libc();
    private final Deque<Entry> directories = new ArrayDeque<>();
    private final Set<String> incomplete = new TreeSet<>();

    private DirectorySink(Staging staging) throws IOException {
        this.staging = staging;
    }

    /** Returns the files that could not be made as the entry says, as happens when the user is not root. */
    static Set<String> write(Staging staging, Filler filler) throws IOException {
        DirectorySink sink = new DirectorySink(staging);
        filler.fill(sink);
        // A directory may be read-only, so the modes are set last, children before their parents.
        for (Entry directory : sink.directories) {
            sink.applyMetadata(directory);
        }

        return sink.incomplete;
    }

    @Override
    public void add(Entry entry, InputStream content) throws IOException {
        String path = entry.path();
        switch (entry.type()) {
            case DIRECTORY -> {
                // The top is the user's own directory.
                if (!path.equals("/")) {
                    staging.create(path, Files::createDirectory);
                    directories.push(entry);
                }
            }
            case FILE -> {
                try (FileChannel out = staging.newChannel(path)) {
                    Extents.write(entry, content, out);
                }
                applyMetadata(entry);
            }
            case HARD_LINK ->
                staging.create(path, place -> Files.createLink(place, staging.place(requireNonNull(entry.link()))));
            case SYMLINK -> {
                staging.create(path, place -> libc.createLink(place, requireNonNull(entry.link())));
                applyMetadata(entry);
            }
            case SPECIAL -> {
                Metadata.Device device = requireNonNull(entry.metadata().device());
                if (staging.create(path, place -> tryTo(entry, () -> libc.createDevice(place, device)))) {
                    applyMetadata(entry);
                }
            }
        }
    }

    /** The owner comes first, since a change of owner clears the capabilities and the set-id bits. */
    private void applyMetadata(Entry entry) throws IOException {
        Path file = staging.place(entry.path());
        int mode = entry.mode();
        // A program must never come to run as somebody other than its owner.
        if (!setOwner(entry, "unix:gid", entry.metadata().group())) {
            mode &= ~SET_GROUP;
        }
        if (!setOwner(entry, "unix:uid", entry.metadata().user())) {
            mode &= ~SET_USER;
        }
        if (mode != entry.mode()) {
            incomplete.add(entry.path());
        }
        for (Map.Entry<String, String> attribute : entry.metadata().attributes().entrySet()) {
            tryTo(entry, () -> libc.setAttribute(file, attribute.getKey(), attribute.getValue()));
        }
        if (entry.type() != EntryType.SYMLINK) {
            Files.setAttribute(file, "unix:mode", mode);
        }
        Instant time = entry.modified().orElse(null);
        if (time != null) {
            tryTo(entry, () -> libc.setTime(file, time));
        }
    }

    /** Whoever is not root expects to own the files that were root's, so that is not worth a note. */
    private boolean setOwner(Entry entry, String attribute, int id) throws IOException {
        try {
            Files.setAttribute(staging.place(entry.path()), attribute, id, LinkOption.NOFOLLOW_LINKS);
            return true;
        } catch (FileSystemException notPermitted) {
            if (id != 0) {
                incomplete.add(entry.path());
            }
            return false;
        }
    }

    private boolean tryTo(Entry entry, IORunnable change) throws IOException {
        try {
            change.run();
            return true;
        } catch (FileSystemException notPermitted) {
            incomplete.add(entry.path());
            return false;
        }
    }
}
