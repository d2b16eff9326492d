package org.rocmaudit.internal.model.facts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A file, directory or link in a {@link FileTree}. Hard links are separate nodes that share one {@link Entry}. A node
 * asks its {@link FileSource} for no more than it is asked itself: its name costs nothing, and only its facts need the
 * file to be read.
 */
public final class Node implements FileSource {
    /** The order of {@link #descendants}. */
    public static final Comparator<Node> IN_TREE_ORDER =
            Comparator.comparing(node -> node.path().replace('/', '\0'));

    private final @Nullable Node parent;
    private final String name;
    private final Origin origin;
    private FileSource source;
    private @Nullable Entry status;
    private @Nullable Entry entry;
    private @Nullable FileFacts facts;
    private @Nullable Map<String, Node> children;

    /** Whether it is judged, or lies above something that is. A directory of the context can hold judged files. */
    private boolean leadsToJudged;

    Node(@Nullable Node parent, String name, FileSource source, Origin origin) {
        this.parent = parent;
        this.name = name;
        this.source = source;
        this.origin = origin;
        if (source instanceof Entry complete) {
            status = complete;
            entry = complete;
        }
        for (Node above = this; origin.judged() && !above.leadsToJudged; above = above.parent()) {
            above.leadsToJudged = true;
        }
    }

    /** Takes the mode and owner from a later layer that lists this directory again. The children stay. */
    void listAgain(Entry directory) {
        listing();
        source = directory;
        status = directory;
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
        String listed = status().path();
        if (origin.layer() != null || listed.isEmpty()) {
            return real;
        }
        boolean moved =
                (real.equals("/usr" + listed) && isMerged(real)) || real.contains("/" + FileTree.PIP_PREFIX + "/");
        return moved ? listed : real;
    }

    /** For a real path such as /usr/bin/ls, whether /bin is a link. */
    private boolean isMerged(String real) {
        Node root = this;
        while (!root.isRoot()) {
            root = root.parent();
        }
        return root.child(PosixPath.components(real).get(1))
                .filter(Node::isSymlink)
                .isPresent();
    }

    @Override
    public Entry status() {
        if (status == null) {
            status = source.status();
        }
        return status;
    }

    /** Hard links to one file return the same instance, so its identity serves as an inode number. */
    @Override
    public Entry entry() {
        if (entry == null) {
            entry = source.entry();
        }
        return entry;
    }

    /** Whether asking for its facts would read nothing more. */
    boolean wasRead() {
        return entry != null || facts != null || (status != null && !isFile());
    }

    /** Whether asking for its children would list nothing more. */
    boolean wasListed() {
        return children != null || source instanceof Entry;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isSameFile(Node other) {
        return entry() == other.entry();
    }

    public Origin origin() {
        return origin;
    }

    public FileFacts facts() {
        if (facts == null) {
            facts = source.ownFacts();
        }
        return facts;
    }

    @Override
    public FileFacts ownFacts() {
        return facts();
    }

    @Override
    public Optional<String> soname() {
        return source.soname();
    }

    public Optional<ElfFacts> elf() {
        return Optional.ofNullable(facts().elf());
    }

    /** For an ELF file. Its name stands in for a SONAME that it lacks. */
    public String sonameOrName() {
        return Objects.requireNonNullElse(elf().orElseThrow().linkage().soname(), name());
    }

    /** Whether it is a dynamically linked program or library. */
    public boolean isLoadable() {
        ElfFacts elf = facts().elf();
        return elf != null && elf.isLoadable();
    }

    public boolean isUnreadable() {
        return facts().problem() != null;
    }

    /** Whether it could not even be looked at or listed. This reads no file. */
    boolean isInaccessible() {
        FileFacts known = status().facts();
        return known != null && known.problem() != null && !isFile();
    }

    public boolean isFile() {
        return status().type() == EntryType.FILE;
    }

    public boolean isDirectory() {
        return status().type() == EntryType.DIRECTORY;
    }

    public boolean isSymlink() {
        return status().type() == EntryType.SYMLINK;
    }

    /** Only {@link TreeBuilder} changes the map. */
    @Override
    public Map<String, Node> listing() {
        if (children == null) {
            Map<String, Node> listed = isDirectory() ? new TreeMap<>() : Map.of();
            source.listing()
                    .forEach((childName, child) -> listed.put(childName, new Node(this, childName, child, origin)));
            children = listed;
        }
        return children;
    }

    public boolean hasChild(String childName) {
        return listing().containsKey(childName);
    }

    public Optional<Node> child(String childName) {
        return Optional.ofNullable(listing().get(childName));
    }

    public Collection<Node> children() {
        return Collections.unmodifiableCollection(listing().values());
    }

    /** Everything below this node, in path order. This lists every directory there, but reads no file. */
    public List<Node> descendants() {
        return descendants(any -> true, any -> true);
    }

    /** The judged nodes below this one, in path order. No directory that has only context is listed. */
    public List<Node> judgedDescendants() {
        List<Node> found = descendants(node -> node.leadsToJudged, any -> true);
        found.removeIf(node -> !node.origin.judged());
        return found;
    }

    /** The nodes below this one that are known without listing a further directory. */
    List<Node> listedDescendants() {
        return descendants(any -> true, Node::wasListed);
    }

    private List<Node> descendants(Predicate<Node> isTaken, Predicate<Node> isEntered) {
        List<Node> found = new ArrayList<>();
        Deque<Iterator<Node>> pending = new ArrayDeque<>();
        pending.push(listing().values().iterator());
        while (!pending.isEmpty()) {
            if (!pending.element().hasNext()) {
                pending.pop();
                continue;
            }
            Node node = pending.element().next();
            if (isTaken.test(node)) {
                found.add(node);
                if (isEntered.test(node) && node.isDirectory()) {
                    pending.push(node.listing().values().iterator());
                }
            }
        }
        return found;
    }

    @Override
    public String toString() {
        return path();
    }
}
