package org.rocmaudit.internal.model.facts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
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
     * Starts with the nodes of another tree that {@code kept} accepts. The others count as removed by {@code cause}.
     */
    public static TreeBuilder copyOf(FileTree source, Predicate<Node> kept, String cause) {
        TreeBuilder builder = new TreeBuilder(source.isAnchored());
        builder.tree.removals.putAll(source.removals);
        builder.tree.pruned.addAll(source.pruned);
        for (Node node : source.root().descendants()) {
            if (kept.test(node)) {
                Node parent = builder.directory(node.parent().path(), node.origin());
                parent.children.put(node.name(), new Node(parent, node.name(), node.entry(), node.origin()));
            } else if (node.isSymlink() || node.entry().facts() != null) {
                builder.tree.removals.put(node.path(), cause);
            }
        }
        return builder;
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
        Node old = parent.children.get(name);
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
        Node node = new Node(parent, name, content, origin);
        parent.children.put(name, node);
        return node;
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
        node.parent().children.remove(node.name());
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
            Node next = name.equals("..") ? current.parent() : current.children.get(name);
            if (next != null && next.isSymlink() && hopsLeft[0]-- > 0) {
                next = createDirectories(current, requireNonNull(next.entry().link()), origin, hopsLeft);
            } else if (next == null || !next.isDirectory()) {
                next = new Node(current, name, IMPLIED_DIRECTORY, origin);
                current.children.put(name, next);
            }
            current = next;
        }
        return current;
    }
}
