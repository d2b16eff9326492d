package org.rocmaudit.internal.slim.extract;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;

/** Gives each file of the input the path and the metadata that it has in the result. */
final class ResultEntries {
    private static final int USUAL_MODE = 0644;
    private static final int EXECUTABLE_MODE = 0755;

    private final PlacedInput input;
    private final Placement placement;
    private final Rereader source;
    private final long latestTime;

    /** As the input lists them. In a package's tree, a directory may be that of its context. */
    private final Map<String, Entry> directories = new HashMap<>();

    ResultEntries(PlacedInput input, Placement placement, @Nullable Instant latest) {
        this.input = input;
        this.placement = placement;
        source = requireNonNull(input.source()).rereader();
        latestTime = latest == null ? Long.MAX_VALUE : FileTime.from(latest).to(TimeUnit.NANOSECONDS);
        for (Image.Layer layer : input.layers()) {
            for (Entry entry : layer.entries()) {
                if (entry.type() == EntryType.DIRECTORY) {
                    directories.put(
                            entry.path().equals(placement.at()) ? "/" : placement.pathInInput(entry.path()), entry);
                }
            }
        }
    }

    /** Whether the node stands for something of the input, and is not only a part of the place where that is installed. */
    boolean belongs(Node node) {
        if (placement.at() != null && !node.path().startsWith(PosixPath.join(placement.at(), ""))) {
            return false;
        }
        if (node.isDirectory() && input.subject().kind().isPackage()) {
            return directories.containsKey(pathOf(node));
        }
        return !(node.isDirectory() && node.path().contains("/" + FileTree.PIP_PREFIX));
    }

    /** The path as shipped, such as /bin/ls, unless that passes through one of the input's own links. */
    String pathOf(Node node) {
        String shipped = node.shippedPath();
        boolean throughOwnLink = !shipped.equals(node.path())
                && !(input.source() instanceof Content.Wheel)
                && input.subject()
                        .tree()
                        .findEntry("/" + PosixPath.components(shipped).get(0))
                        .filter(top -> top.origin().judged())
                        .isPresent();
        return placement.pathInInput(throughOwnLink ? node.path() : shipped);
    }

    Entry of(Node node) throws IOException {
        String path = pathOf(node);
        if (node.isDirectory()
                && (!node.origin().judged() || node.entry().path().isEmpty())) {
            return directory(path);
        }
        // Where the input has no modes, a binary must still start.
        return finished(
                node.entry().movedTo(path),
                node.isDirectory() || node.isSymlink() || node.elf().isPresent());
    }

    Entry directory(String path) throws IOException {
        Entry listed = Optional.ofNullable(directories.get(path))
                .or(() -> input.subject()
                        .tree()
                        .findEntry(path)
                        .filter(node -> input.source() instanceof Content.OnDemand
                                && node.isDirectory()
                                && node.origin().judged())
                        .map(Node::entry))
                .orElse(Entry.of(path, EntryType.DIRECTORY));
        return finished(listed.movedTo(path), true);
    }

    /** A file that {@code extract} makes. It keeps the metadata of the file that it replaces. */
    Entry generated(String path, long size) throws IOException {
        Node old = input.subject().tree().findEntry(path).filter(Node::isFile).orElse(null);
        return old == null ? Entry.file(path, size, FileFacts.NONE).withMode(USUAL_MODE) : of(old).withSize(size);
    }

    /** The top directory is written only if the input says what it is like. */
    boolean listsTop() {
        return directories.containsKey("/");
    }

    private Entry finished(Entry entry, boolean isExecutable) throws IOException {
        if (entry.mode() == Entry.NO_MODE) {
            return clamped(entry.withMode(isExecutable ? EXECUTABLE_MODE : USUAL_MODE));
        }
        return clamped(source.completed(entry));
    }

    Entry clamped(Entry entry) {
        return entry.notLaterThan(latestTime);
    }
}
