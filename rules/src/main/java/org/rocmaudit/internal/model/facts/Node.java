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

/** A file, directory or link in a {@link FileTree}. Hard links are separate nodes that share one {@link Entry}. */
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

    /** Takes the mode and owner from a later layer that lists this directory again. The children stay. */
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

    /**
     * The path as the package lists it: /bin/ls, where merged /usr makes the real path /usr/bin/ls. The same goes for a
     * wheel's file in pip's prefix. Any other file has its real path.
     */
    public String shippedPath() {
        String real = path();
        if (origin.layer() != null || entry.path().isEmpty()) {
            return real;
        }
        boolean moved = (real.equals("/usr" + entry.path()) && isMerged(real))
                || real.contains("/" + FileTree.PIP_PREFIX + "/");
        return moved ? entry.path() : real;
    }

    /** For a real path such as /usr/bin/ls, whether /bin is a link. */
    private boolean isMerged(String real) {
        Node root = this;
        while (!root.isRoot()) {
            root = root.parent();
        }
        Node belowRoot = root.children.get(PosixPath.components(real).get(1));
        return belowRoot != null && belowRoot.isSymlink();
    }

    /** Hard links to one file return the same instance, so its identity serves as an inode number. */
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
        Deque<Iterator<Node>> pending = new ArrayDeque<>();
        pending.push(children.values().iterator());
        while (!pending.isEmpty()) {
            if (pending.element().hasNext()) {
                Node node = pending.element().next();
                found.add(node);
                if (node.isDirectory()) {
                    pending.push(node.children.values().iterator());
                }
            } else {
                pending.pop();
            }
        }
        return found;
    }

    @Override
    public String toString() {
        return path();
    }
}
