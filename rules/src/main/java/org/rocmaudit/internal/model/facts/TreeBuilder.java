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
    private String lastParentPath = "/";
    private Node lastParent;

    public TreeBuilder(boolean anchored) {
        tree = new FileTree(anchored);
        lastParent = tree.root();
    }

    /** Starts from some nodes of another tree. Whatever is left out counts as removed, for this cause. */
    public static TreeBuilder copyOf(FileTree source, Predicate<Node> kept, String cause) {
        TreeBuilder builder = new TreeBuilder(source.isAnchored());
        builder.tree.removals.putAll(source.removals);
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

    /** For files that are taken not to be in the input at all. */
    public void discount(long bytes) {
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
        tree.shippedBytes += origin.judged() && entry.type() == EntryType.FILE ? entry.size() : 0;
        Node node = new Node(parent, name, content, origin);
        parent.children.put(name, node);
        return node;
    }

    /** Adds as dpkg does: a directory never replaces a link. Context never replaces anything. */
    public void install(Entry entry, Origin origin) {
        boolean yields = entry.type() == EntryType.DIRECTORY || !origin.judged();
        if (!yields || tree.findEntry(entry.path()).isEmpty()) {
            replace(entry, origin);
        }
    }

    /** Unlike a layer's removal, this notes every file, so that the pattern can be blamed for any of them. */
    public void prune(Node node, String cause) {
        tree.removals.put(node.path(), cause);
        node.descendants().forEach(below -> tree.removals.put(below.path(), cause));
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

    /** A hard link is bound to its content now, so that removing the target later leaves it whole. */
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
            Node found = create(tree.root(), path, origin, new int[] {MAX_CREATION_HOPS});
            lastParent = found;
            lastParentPath = path;
        }
        return lastParent;
    }

    private Node create(Node start, String path, Origin origin, int[] hopsLeft) {
        Node at = path.startsWith("/") ? tree.root() : start;
        for (String name : PosixPath.components(path)) {
            Node next = name.equals("..") ? at.parent() : at.children.get(name);
            if (next != null && next.isSymlink() && hopsLeft[0]-- > 0) {
                next = create(at, requireNonNull(next.entry().link()), origin, hopsLeft);
            } else if (next == null || !next.isDirectory()) {
                next = new Node(at, name, IMPLIED_DIRECTORY, origin);
                at.children.put(name, next);
            }
            at = next;
        }
        return at;
    }
}
