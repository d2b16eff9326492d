package org.rocmaudit.internal.model.facts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Puts entries into a {@link FileTree} as unpacking them would. */
public final class TreeBuilder {
    private static final Entry IMPLIED_DIRECTORY = Entry.of("", EntryType.DIRECTORY);
    private static final int MAX_CREATION_HOPS = 40;

    private final FileTree tree;
    // The directory of the previous entry, which the next one usually shares.
    private String lastParentPath = "/";
    private Node lastParent;

    public TreeBuilder(boolean anchored) {
        tree = new FileTree(anchored);
        lastParent = tree.root();
    }

    /**
     * Starts with some nodes of another tree. The others count as removed by {@code cause}, as far as they were read.
     *
     * @param surrounds accepts what is kept beside the chosen nodes, such as context
     */
    public static TreeBuilder copyOf(FileTree source, Set<Node> chosen, Predicate<Node> surrounds, String cause) {
        TreeBuilder builder = new TreeBuilder(source.isAnchored());
        builder.tree.removals.putAll(source.removals);
        builder.tree.pruned.addAll(source.pruned);
        builder.tree.hasPlacelessContext = source.hasPlacelessContext;
        builder.tree.reader = source.reader;
        for (Node node : source.root().listedDescendants()) {
            if (chosen.contains(node) || surrounds.test(node)) {
                Node parent = builder.directory(node.parent().path(), node.origin());
                // A surrounding directory that was never listed comes whole. Any other is filled by this loop.
                boolean startsEmpty = node.isDirectory() && (node.wasListed() || !surrounds.test(node));
                parent.listing()
                        .put(
                                node.name(),
                                new Node(parent, node.name(), startsEmpty ? node.status() : node, node.origin()));
            } else if (node.wasRead() && (node.isSymlink() || node.entry().facts() != null)) {
                builder.tree.removals.put(node.path(), cause);
            }
        }
        return builder;
    }

    /** Says that some files will be read on demand. The reader reads many of them at once. */
    public void readsOnDemand(Consumer<List<? extends FileSource>> reader) {
        tree.reader = reader;
    }

    /**
     * Adds what a directory holds below a path, and replaces nothing. Only the directories that the tree has already are
     * listed now.
     */
    public void overlay(FileSource directory, String path, Origin origin) {
        tree.hasPlacelessContext |= origin.placeless();
        if (origin.judged()) {
            tree.uncounted.add(directory);
        }
        merge(new MovedSource(directory, path), directory(path, origin), origin);
    }

    private void merge(FileSource directory, Node into, Origin origin) {
        directory.listing().forEach((name, child) -> {
            Node existing = into.listing().get(name);
            if (existing == null) {
                into.listing().put(name, new Node(into, name, child, origin));
            } else if ((existing.isDirectory() || existing.isSymlink())
                    && !child.listing().isEmpty()) {
                merge(child, directory(existing.path(), origin), origin);
            }
        });
    }

    /** Takes the size of files that do not count as part of the input off {@link FileTree#shippedBytes}. */
    public void subtractShippedBytes(long bytes) {
        tree.shippedBytes -= bytes;
    }

    public FileTree tree() {
        return tree;
    }

    /** Adds as a layer does: a directory over a directory merges, any other collision replaces. */
    public Node replace(Entry entry, Origin origin) {
        if (entry.path().equals("/")) {
            return tree.root();
        }
        Node parent = directory(PosixPath.parent(entry.path()), origin);
        String name = PosixPath.name(entry.path());
        Node old = parent.listing().get(name);
        if (old != null && old.isDirectory() && entry.type() == EntryType.DIRECTORY) {
            old.listAgain(entry);
            return old;
        }
        Entry content = entry.type() == EntryType.HARD_LINK ? linkedContent(entry) : entry;
        if (old != null) {
            remove(old, requireNonNullElse(origin.layer(), origin.name()));
        }
        if (origin.judged() && entry.type() == EntryType.FILE) {
            tree.shippedBytes += entry.size();
        }
        FileFacts underThisName = entry.type() == EntryType.HARD_LINK ? entry.facts() : null;
        Node node = new Node(
                parent, name, underThisName == null ? content : new FurtherName(content, underThisName), origin);
        parent.listing().put(name, node);
        return node;
    }

    /** A hard link whose facts depend on its name. */
    private record FurtherName(Entry entry, FileFacts ownFacts) implements FileSource {
        @Override
        public Entry status() {
            return entry;
        }
    }

    /** Adds as dpkg does: a directory never replaces a link. Context never replaces anything. */
    public void install(Entry entry, Origin origin) {
        boolean keepsExisting = entry.type() == EntryType.DIRECTORY || !origin.judged();
        if (!keepsExisting || tree.findEntry(entry.path()).isEmpty()) {
            replace(entry, origin);
        }
    }

    /** Like {@link #remove}, but records every file, so that a --without pattern can be blamed for any of them. */
    public void prune(Node node, String cause) {
        List<Node> gone = node.descendants();
        gone.add(node);
        for (Node each : gone) {
            tree.removals.put(each.path(), cause);
            tree.pruned.add(each.path());
        }
        remove(node, cause);
    }

    public void remove(Node node, String cause) {
        if (node.isRoot()) {
            return;
        }
        List<Node> gone = node.descendants();
        gone.add(node);
        for (Node each : gone) {
            if (each.isSymlink() || each.entry().facts() != null) {
                tree.removals.put(each.path(), cause);
            }
        }
        node.parent().listing().remove(node.name());
        lastParentPath = "/";
        lastParent = tree.root();
    }

    /** A hard link takes its target's entry at once, so that it survives a later removal of the target. */
    private Entry linkedContent(Entry link) {
        return tree.findEntry(requireNonNull(link.link()))
                .filter(target -> !target.isDirectory())
                .map(Node::entry)
                .orElseGet(() -> Entry.file(
                        link.path(), 0, FileFacts.unreadable("a hard link to " + link.link() + ", which is absent")));
    }

    /** Finds a directory through links, creating what is absent. */
    private Node directory(String path, Origin origin) {
        if (!path.equals(lastParentPath)) {
            lastParent = createDirectories(tree.root(), path, origin, new int[] {MAX_CREATION_HOPS});
            lastParentPath = path;
        }
        return lastParent;
    }

    /** {@code hopsLeft} is one counter for all levels of the recursion, which ends a loop of links. */
    private Node createDirectories(Node start, String path, Origin origin, int[] hopsLeft) {
        Node current = path.startsWith("/") ? tree.root() : start;
        for (String name : PosixPath.components(path)) {
            Node next = name.equals("..") ? current.parent() : current.listing().get(name);
            if (next != null && next.isSymlink() && hopsLeft[0]-- > 0) {
                next = createDirectories(current, requireNonNull(next.status().link()), origin, hopsLeft);
            } else if (next == null || !next.isDirectory()) {
                next = new Node(current, name, IMPLIED_DIRECTORY, origin);
                current.listing().put(name, next);
            }
            current = next;
        }
        return current;
    }
}
