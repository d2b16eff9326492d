package org.rocmaudit.internal.model.facts;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A place in a {@link FileTree}. Hard links are separate nodes that share one entry. */
public final class Node {
    private final @Nullable Node parent;
    private final String name;
    private Entry entry;
    private final Origin origin;
    final Map<String, Node> children;

    Node(@Nullable Node parent, String name, Entry entry, Origin origin) {
        this.parent = parent;
        this.name = name;
        this.entry = entry;
        this.origin = origin;
        this.children = entry.type() == EntryType.DIRECTORY ? new TreeMap<>() : Map.of();
    }

    /** A directory that a later layer lists again keeps its children. */
    void listAgain(Entry directory) {
        entry = directory;
    }

    public String name() {
        return name;
    }

    /** The root is its own parent. */
    public Node parent() {
        return parent == null ? this : parent;
    }

    public boolean isRoot() {
        return parent == null;
    }

    /** The real path, which passes through no link. */
    public String path() {
        Deque<String> names = new ArrayDeque<>();
        for (Node node = this; !node.isRoot(); node = node.parent()) {
            names.push(node.name);
        }
        return "/" + String.join("/", names);
    }

    /** The path as its package lists it, where only merged /usr or pip has moved it. */
    public String shippedPath() {
        String real = path();
        if (origin.layer() != null || entry.path().isEmpty()) {
            return real;
        }
        boolean moved = (real.equals("/usr" + entry.path()) && isMerged(real))
                || real.contains("/" + FileTree.PIP_PREFIX + "/");
        return moved ? entry.path() : real;
    }

    private boolean isMerged(String real) {
        Node top = this;
        while (!top.isRoot()) {
            top = top.parent();
        }
        Node first = top.children.get(PosixPath.components(real).get(1));
        return first != null && first.isSymlink();
    }

    /** Identical for hard links to one file, as an inode is. */
    public Entry entry() {
        return entry;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isSameFile(Node other) {
        return entry == other.entry;
    }

    public Origin origin() {
        return origin;
    }

    public FileFacts facts() {
        return requireNonNullElse(entry.facts(), FileFacts.NONE);
    }

    public Optional<ElfFacts> elf() {
        return Optional.ofNullable(facts().elf());
    }

    public boolean isUnreadable() {
        return facts().problem() != null;
    }

    public boolean isFile() {
        return entry.type() == EntryType.FILE;
    }

    public boolean isDirectory() {
        return entry.type() == EntryType.DIRECTORY;
    }

    public boolean isSymlink() {
        return entry.type() == EntryType.SYMLINK;
    }

    public boolean hasChild(String childName) {
        return children.containsKey(childName);
    }

    public Collection<Node> children() {
        return Collections.unmodifiableCollection(children.values());
    }

    /** Everything below this node, in path order. */
    public List<Node> descendants() {
        List<Node> found = new ArrayList<>();
        Deque<Iterator<Node>> open = new ArrayDeque<>();
        open.push(children.values().iterator());
        while (!open.isEmpty()) {
            if (open.element().hasNext()) {
                Node node = open.element().next();
                found.add(node);
                if (node.isDirectory()) {
                    open.push(node.children.values().iterator());
                }
            } else {
                open.pop();
            }
        }
        return found;
    }

    @Override
    public String toString() {
        return path();
    }
}
