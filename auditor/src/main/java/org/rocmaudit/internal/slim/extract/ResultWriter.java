package org.rocmaudit.internal.slim.extract;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.UnixOwner;
import org.rocmaudit.internal.slim.thin.Thinning;
import org.rocmaudit.internal.slim.write.Sink;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Hands the chosen files to a sink. Directories come first and links last, so that nothing is ever written through a link. */
final class ResultWriter {
    static final int SET_ID = 06000;

    /** These extended attributes sign the content, so they are wrong for a rewritten file. */
    private static final Set<String> SIGNATURES = Set.of("security.ima", "security.evm");

    private final PlacedInput input;
    private final Placement placement;
    private final ChosenFiles chosen;
    private final Thinning thinning;
    private final Sink sink;
    private final List<Node> nodes;
    private final Map<Node, FileFacts> rewritten = new HashMap<>();
    private final SortedSet<String> notes = new TreeSet<>();
    private final PackageRecords records;
    private final SortedMap<String, PendingRecord> pendingRecords = new TreeMap<>();
    private long savedBytes;

    /** A package record with its hard links, held back until the files that it lists have been rewritten. */
    private record PendingRecord(List<Node> names, String text) {}

    ResultWriter(PlacedInput input, Placement placement, ChosenFiles chosen, Thinning thinning, Sink sink) {
        this.input = input;
        this.placement = placement;
        this.chosen = chosen;
        this.thinning = thinning;
        this.sink = sink;
        nodes = chosen.nodes().stream()
                .filter(node -> placement.at() == null || node.path().startsWith(PosixPath.join(placement.at(), "")))
                .filter(node -> !(node.isDirectory() && node.path().contains("/" + FileTree.PIP_PREFIX)))
                .sorted(Comparator.comparing(Node::path))
                .toList();
        records = new PackageRecords(input.subject(), chosen.nodes(), thinning);
    }

    /** Returns the facts of the files that were rewritten. */
    Map<Node, FileFacts> write() throws IOException {
        writeDirectories();
        for (Map.Entry<String, ChosenFiles.Generated> file : chosen.generated().entrySet()) {
            byte[] content = file.getValue().content();
            Sink.Access access = new Sink.Access(0644, UnixOwner.ROOT);
            sink.file(file.getKey(), access, content.length, new ByteArrayInputStream(content));
        }
        new SecondReading(input, placement)
                .copy(nodes.stream().filter(Node::isFile).toList(), this::copyFile);
        for (PendingRecord record : pendingRecords.values()) {
            Node first = record.names().get(0);
            byte[] text = Names.encode(records.updated(first, record.text(), rewritten));
            savedBytes += first.entry().size() - text.length;
            writeFile(record.names(), text.length, new ByteArrayInputStream(text));
        }
        for (Node link : nodes.stream().filter(Node::isSymlink).toList()) {
            sink.symlink(pathOf(link), chosen.targetOf(link));
        }
        return rewritten;
    }

    private void copyFile(List<Node> names, Cursor content) throws IOException {
        Node first = names.get(0);
        if (PackageRecords.isRecord(first)) {
            byte[] text = thinning.scanner().context().limits().readAll(content, first.path());
            pendingRecords.put(first.path(), new PendingRecord(names, Names.decode(text)));
        } else if (thinning.appliesTo(first)) {
            savedBytes += thinning.rewrite(first, content, outcome -> writeRewritten(names, outcome));
        } else {
            writeFile(names, first.entry().size(), content);
        }
    }

    private void writeDirectories() throws IOException {
        SortedMap<String, Sink.Access> directories = new TreeMap<>();
        nodes.stream().filter(Node::isDirectory).forEach(node -> directories.put(pathOf(node), access(node, 0755)));
        Sink.Access usual = new Sink.Access(0755, UnixOwner.ROOT);
        List<String> paths = new ArrayList<>(chosen.generated().keySet());
        nodes.forEach(node -> paths.add(pathOf(node)));
        for (String path : paths) {
            String above = PosixPath.parent(path);
            while (above.length() > 1 && directories.putIfAbsent(above, usual) == null) {
                above = PosixPath.parent(above);
            }
        }
        for (Map.Entry<String, Sink.Access> directory : directories.entrySet()) {
            sink.directory(directory.getKey(), directory.getValue());
        }
    }

    /** Returns the bytes saved. */
    private long writeRewritten(List<Node> names, Thinning.Outcome outcome) throws IOException {
        Bytes content = outcome.content();
        FileFacts facts = outcome.facts();
        if (outcome.obstacle() != null) {
            notes.add("copied " + names.get(0).shippedPath() + " whole, as " + outcome.obstacle());
        }
        if (facts != null) {
            names.forEach(name -> rewritten.put(name, facts));
            records.takeChecksums(names, content);
        }
        writeFile(names, content.size(), Cursor.over(content));
        return names.get(0).entry().size() - content.size();
    }

    private void writeFile(List<Node> names, long size, InputStream content) throws IOException {
        Node first = names.get(0);
        // Where the input has no modes, a binary must still start.
        sink.file(pathOf(first), access(first, first.elf().isPresent() ? 0755 : 0644), size, content);
        for (Node other : names.subList(1, names.size())) {
            sink.hardLink(pathOf(other), pathOf(first));
        }
    }

    /** Root owns the files of a plain tree, since the user who made or unpacked it means nothing elsewhere. */
    private Sink.Access access(Node node, int usualMode) {
        Entry entry = node.entry();
        Map<String, String> attributes = new TreeMap<>(entry.owner().attributes());
        if (rewritten.containsKey(node)) {
            attributes.keySet().removeAll(SIGNATURES);
        }
        UnixOwner owner = input.subject().kind().isMovable()
                ? UnixOwner.of(0, 0, attributes)
                : UnixOwner.of(entry.owner().user(), entry.owner().group(), attributes);
        int mode = node.isDirectory() ? entry.mode() : entry.mode() & ~SET_ID;
        return new Sink.Access(entry.mode() == Entry.NO_MODE ? usualMode : mode, owner);
    }

    /** The path in the result: as shipped, such as /bin/ls, unless that passes through one of the input's own links. */
    private String pathOf(Node node) {
        String shipped = node.shippedPath();
        FileTree tree = input.subject().tree();
        boolean throughOwnLink = !shipped.equals(node.path())
                && !(input.source() instanceof Content.Wheel)
                && tree.findEntry("/" + PosixPath.components(shipped).get(0))
                        .filter(top -> top.origin().judged())
                        .isPresent();
        return placement.pathInInput(throughOwnLink ? node.path() : shipped);
    }

    long savedBytes() {
        return savedBytes;
    }

    SortedSet<String> notes() {
        return notes;
    }
}
