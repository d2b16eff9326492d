package org.rocmaudit.internal.slim.extract;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.slim.thin.Thinning;
import org.rocmaudit.internal.slim.write.Sink;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Hands the chosen files to a sink. Directories come first and links last, so that nothing is ever written through a link. */
final class ResultWriter {
    /** These extended attributes sign the content, so they are wrong for a rewritten file. */
    private static final Set<String> SIGNATURES = Set.of("security.ima", "security.evm");

    private final Plan plan;
    private final Sink sink;
    private final Set<String> writtenDirectories = new HashSet<>();
    private final Map<Node, FileFacts> rewritten = new HashMap<>();
    private final SortedSet<String> notes = new TreeSet<>();
    private final PackageRecords records;
    private final SortedMap<String, PendingRecord> pendingRecords = new TreeMap<>(PackageRecords.ORDER);
    private long savedBytes;

    /**
     * What to write.
     *
     * @param below the layers that the sink's files will lie on; null without --keep-layers
     * @param changes is told of each file that is added or rewritten
     */
    record Plan(
            SecondReading reading,
            ResultEntries entries,
            ChosenFiles chosen,
            Thinning thinning,
            @Nullable KeptLayers below,
            Changes changes) {}

    /** A package record with its hard links, held back until the files that it lists have been rewritten. */
    private record PendingRecord(List<Node> names, String text) {}

    ResultWriter(Plan plan, PackageRecords records, Sink sink) {
        this.plan = plan;
        this.records = records;
        this.sink = sink;
    }

    /** Returns the facts of the files that were rewritten. */
    Map<Node, FileFacts> write() throws IOException {
        List<Node> nodes = plan.chosen().nodes().stream()
                .filter(plan.entries()::belongs)
                .sorted(Comparator.comparing(Node::path))
                .toList();
        for (Node node : nodes) {
            if (node.isDirectory() && !isBelow(node)) {
                add(plan.entries().of(node));
            }
        }
        writeWhiteouts(nodes);
        for (Map.Entry<String, ChosenFiles.Generated> file :
                plan.chosen().generated().entrySet()) {
            byte[] content = file.getValue().content();
            Entry entry = plan.entries().generated(file.getKey(), content.length);
            plan.changes()
                    .note(entry.modified().isPresent() ? Changes.Action.REWRITTEN : Changes.Action.ADDED, entry.path());
            add(entry, new ByteArrayInputStream(content));
        }
        List<Node> files = nodes.stream()
                .filter(node -> node.isFile() && (!isBelow(node) || PackageRecords.isRecord(node)))
                .toList();
        plan.reading().copy(files, this::copyFile);
        for (PendingRecord record : pendingRecords.values()) {
            writeRecord(record);
        }
        for (Node node : nodes) {
            if (!node.isFile() && !node.isDirectory()) {
                writeLinkOrDevice(node);
            }
        }
        return rewritten;
    }

    private boolean isBelow(Node node) {
        return plan.below() != null && plan.below().have(node);
    }

    private void add(Entry withoutContent) throws IOException {
        add(withoutContent, InputStream.nullInputStream());
    }

    /** Writes the directories above the entry first. A layer must list them, or they would lose their metadata. */
    private void add(Entry entry, InputStream content) throws IOException {
        String parent = PosixPath.parent(entry.path());
        boolean needsParent = !parent.equals("/")
                || (plan.entries().listsTop() && !entry.path().equals("/"));
        if (needsParent && !writtenDirectories.contains(parent)) {
            add(plan.entries().directory(parent));
        }
        if (entry.type() != EntryType.DIRECTORY || writtenDirectories.add(entry.path())) {
            sink.add(entry, content);
        }
    }

    private void writeWhiteouts(List<Node> nodes) throws IOException {
        if (plan.below() != null) {
            Set<String> directories = new HashSet<>();
            Set<String> others = new HashSet<>(plan.chosen().generated().keySet());
            nodes.forEach(node -> (node.isDirectory() ? directories : others).add(node.path()));
            for (String path : plan.below().surplusTo(directories, others)) {
                add(LayerStack.whiteoutOf(path));
            }
        }
    }

    private void copyFile(List<Node> links, Cursor content) throws IOException {
        // A tarball is sorted by these paths, and there too the content must come before the links to it.
        List<Node> names = links.stream()
                .sorted(Comparator.comparing(plan.entries()::pathOf))
                .toList();
        Node first = names.get(0);
        Thinning thinning = plan.thinning();
        if (PackageRecords.isRecord(first)) {
            byte[] text = thinning.scanner().context().limits().readAll(content, first.path());
            pendingRecords.put(first.path(), new PendingRecord(names, Names.decode(text)));
        } else if (thinning.appliesTo(first)) {
            savedBytes += thinning.rewrite(first, content, outcome -> writeThinned(names, outcome));
        } else {
            writeFile(names, plan.entries().of(first), content);
        }
    }

    /** Returns the bytes saved. */
    private long writeThinned(List<Node> names, Thinning.Outcome outcome) throws IOException {
        Node first = names.get(0);
        Bytes content = outcome.content();
        FileFacts facts = outcome.facts();
        if (facts == null) {
            notes.add("copied " + first.shippedPath()
                    + " with all its GPU code; it works as before, but cannot be made smaller, as "
                    + outcome.obstacle());
            writeFile(names, plan.entries().of(first), Cursor.over(content));
        } else {
            names.forEach(name -> rewritten.put(name, facts));
            writeRewritten(names, content);
        }
        return first.entry().size() - content.size();
    }

    private void writeRecord(PendingRecord record) throws IOException {
        Node first = record.names().get(0);
        String text = records.updated(first, record.text(), rewritten).orElse(null);
        if (text == null) {
            dropSignature(record.names());
            return;
        }
        Bytes content = Bytes.of(Names.encode(text));
        savedBytes += first.entry().size() - content.size();
        if (!text.equals(record.text())) {
            writeRewritten(record.names(), content);
        } else if (!isBelow(first)) {
            writeFile(record.names(), plan.entries().of(first), Cursor.over(content));
        }
    }

    private void dropSignature(List<Node> names) throws IOException {
        savedBytes += names.get(0).entry().size();
        for (Node name : names) {
            records.dropSignature(name.path(), plan.entries().pathOf(name));
            if (isBelow(name)) {
                add(LayerStack.whiteoutOf(name.path()));
            }
        }
    }

    private void writeRewritten(List<Node> names, Bytes content) throws IOException {
        records.takeChecksums(names, content);
        names.forEach(name ->
                plan.changes().note(Changes.Action.REWRITTEN, plan.entries().pathOf(name)));
        Entry entry = plan.entries().of(names.get(0)).withSize(content.size());
        Map<String, String> attributes = new TreeMap<>(entry.metadata().attributes());
        if (attributes.keySet().removeAll(SIGNATURES)) {
            notes.add("dropped the IMA or EVM signature of " + entry.path() + ", which was rewritten");
        }
        writeFile(
                names,
                entry.with(entry.metadata().with(attributes, entry.metadata().hasHoles())),
                Cursor.over(content));
    }

    /** A hard link repeats the metadata of its file, since some programs apply the link's to the file. */
    private void writeFile(List<Node> names, Entry file, InputStream content) throws IOException {
        add(file, content);
        for (Node other : names.subList(1, names.size())) {
            add(Entry.hardLink(plan.entries().pathOf(other), file.path()).withMetadataOf(file));
        }
    }

    private void writeLinkOrDevice(Node node) throws IOException {
        Entry entry = plan.entries().of(node);
        String newTarget = plan.chosen().newTargetOf(node);
        if (newTarget != null) {
            plan.changes().note(Changes.Action.REWRITTEN, entry.path());
            add(Entry.symlink(entry.path(), newTarget).withMetadataOf(entry));
        } else if (!isBelow(node)) {
            if (!node.origin().judged()) {
                plan.changes().note(Changes.Action.ADDED, entry.path());
            }
            add(entry);
        }
    }

    long savedBytes() {
        return savedBytes;
    }

    SortedSet<String> notes() {
        return notes;
    }
}
