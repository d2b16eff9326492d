package org.rocmaudit.internal.slim.extract;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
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

    private static final Set<String> SIGNATURES = Set.of("security.ima", "security.evm");

    private final PlacedInput input;
    private final Placement placement;
    private final ChosenFiles selection;
    private final Thinning thinning;
    private final Sink sink;
    private final List<Node> nodes;
    private final Map<Node, FileFacts> rewritten = new HashMap<>();
    private final SortedSet<String> notes = new TreeSet<>();
    private final PackageRecords records;
    private long saved;

    ResultWriter(PlacedInput input, Placement placement, ChosenFiles selection, Thinning thinning, Sink sink) {
        this.input = input;
        this.placement = placement;
        this.selection = selection;
        this.thinning = thinning;
        this.sink = sink;
        nodes = selection.nodes().stream()
                .filter(node -> placement.at() == null || node.path().startsWith(PosixPath.join(placement.at(), "")))
                .filter(node -> !(node.isDirectory() && node.path().contains("/" + FileTree.PIP_PREFIX)))
                .sorted(Comparator.comparing(Node::path))
                .toList();
        records = new PackageRecords(input.subject(), selection.nodes(), thinning);
    }

    /** Returns the facts of the files that were rewritten. */
    Map<Node, FileFacts> write() throws IOException {
        writeDirectories();
        for (Map.Entry<String, ChosenFiles.Made> made : selection.made().entrySet()) {
            byte[] content = made.getValue().content();
            sink.file(
                    made.getKey(),
                    new Sink.Access(0644, UnixOwner.ROOT),
                    content.length,
                    new ByteArrayInputStream(content));
        }
        // A record tells of other files, so it waits for them.
        SortedMap<String, Map.Entry<List<Node>, byte[]>> waiting = new TreeMap<>();
        new SecondReading(input, placement)
                .copy(nodes.stream().filter(Node::isFile).toList(), (names, content) -> {
                    Node first = names.get(0);
                    if (records.includes(first)) {
                        waiting.put(
                                first.path(),
                                Map.entry(
                                        names,
                                        thinning.scanner().context().limits().readAll(content, first.path())));
                    } else if (thinning.appliesTo(first)) {
                        saved += thinning.rewrite(first, content, outcome -> writeRewritten(names, outcome));
                    } else {
                        writeFile(names, first.entry().size(), content);
                    }
                });
        for (Map.Entry<List<Node>, byte[]> record : waiting.values()) {
            byte[] text =
                    Names.encode(records.updated(record.getKey().get(0), Names.decode(record.getValue()), rewritten));
            saved += record.getValue().length - text.length;
            writeFile(record.getKey(), text.length, new ByteArrayInputStream(text));
        }
        for (Node link : nodes.stream().filter(Node::isSymlink).toList()) {
            sink.symlink(pathOf(link), selection.targetOf(link));
        }
        return rewritten;
    }

    private void writeDirectories() throws IOException {
        SortedMap<String, Sink.Access> directories = new TreeMap<>();
        nodes.stream().filter(Node::isDirectory).forEach(node -> directories.put(pathOf(node), access(node, 0755)));
        Sink.Access usual = new Sink.Access(0755, UnixOwner.ROOT);
        Stream.concat(nodes.stream().map(this::pathOf), selection.made().keySet().stream())
                .forEach(path -> {
                    for (String above = PosixPath.parent(path);
                            above.length() > 1 && directories.putIfAbsent(above, usual) == null; ) {
                        above = PosixPath.parent(above);
                    }
                });
        for (Map.Entry<String, Sink.Access> directory : directories.entrySet()) {
            sink.directory(directory.getKey(), directory.getValue());
        }
    }

    private long writeRewritten(List<Node> names, Thinning.Outcome outcome) throws IOException {
        Bytes content = outcome.content();
        FileFacts facts = outcome.facts();
        if (outcome.obstacle() != null) {
            notes.add("copied " + names.get(0).shippedPath() + " whole, as " + outcome.obstacle());
        }
        if (facts != null) {
            names.forEach(name -> rewritten.put(name, facts));
        }
        writeFile(names, content.size(), facts == null ? Cursor.over(content) : records.noting(names, content));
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

    /** The owner of a plain tree is whoever made or unpacked it, which means nothing elsewhere. */
    private Sink.Access access(Node node, int usualMode) {
        Entry entry = node.entry();
        Map<String, String> attributes = new TreeMap<>(entry.owner().attributes());
        if (rewritten.containsKey(node)) {
            attributes.keySet().removeAll(SIGNATURES);
        }
        UnixOwner owner = input.subject().kind().isMovable()
                ? UnixOwner.of(0, 0, attributes)
                : UnixOwner.of(entry.owner().user(), entry.owner().group(), attributes);
        return new Sink.Access(
                entry.mode() == Entry.NO_MODE ? usualMode : entry.mode() & ~(node.isDirectory() ? 0 : SET_ID), owner);
    }

    /** Its path in the result, which passes through no link. */
    private String pathOf(Node node) {
        String shipped = node.shippedPath();
        boolean throughOwnLink = !shipped.equals(node.path())
                && !(input.source() instanceof Content.Wheel)
                && input.subject()
                        .tree()
                        .findEntry("/" + PosixPath.components(shipped).get(0))
                        .filter(top -> top.origin().judged())
                        .isPresent();
        return placement.unplaced(throughOwnLink ? node.path() : shipped);
    }

    long saved() {
        return saved;
    }

    SortedSet<String> notes() {
        return notes;
    }
}
