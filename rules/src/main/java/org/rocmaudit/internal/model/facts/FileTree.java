package org.rocmaudit.internal.model.facts;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files of an input, resolved as the kernel would inside a chroot: no path ever leaves the tree. */
public final class FileTree {
    /** In a site-packages directory, this stands for the prefix that lies three levels above it. */
    public static final String PIP_PREFIX = ".pip-prefix";

    private static final List<String> ABOVE_SITE_PACKAGES = List.of(PIP_PREFIX, "lib", "python");

    /** The kernel's MAXSYMLINKS. */
    private static final int MAX_LINKS = 40;

    private final Node root = new Node(null, "", Entry.of("/", EntryType.DIRECTORY), Origin.context(""));
    private final boolean anchored;
    long shippedBytes;
    final Map<String, String> removals = new HashMap<>();

    /** In a tree that is not anchored, the real place of the top is unknown, so {@code ..} from it leads nowhere. */
    FileTree(boolean anchored) {
        this.anchored = anchored;
    }

    public Node root() {
        return root;
    }

    public boolean isAnchored() {
        return anchored;
    }

    /** Real path to what removed it: a layer or a prune pattern. Of a layer's, only links and files with facts are noted. */
    public Map<String, String> removals() {
        return Collections.unmodifiableMap(removals);
    }

    /** The size of all judged files, those that a later layer has deleted or replaced included. */
    public long shippedBytes() {
        return shippedBytes;
    }

    /** A path in a wheel's tree as it lies in pip's prefix; any other as it is. */
    public String asInstalled(String path) {
        int prefix = path.indexOf("/" + PIP_PREFIX);
        return prefix >= 0
                ? path.substring(prefix + PIP_PREFIX.length() + 1)
                : root.hasChild(PIP_PREFIX) ? "/lib/python3.X/site-packages" + path : path;
    }

    public Optional<Node> find(String path) {
        return Optional.ofNullable(resolve(path).node());
    }

    /** The node at a path, without following a link in its last component. */
    public Optional<Node> findEntry(String path) {
        return find(PosixPath.parent(path)).map(directory -> directory.children.get(PosixPath.name(path)));
    }

    /** The entries of the directory at a path; none if there is no directory. */
    public Collection<Node> childrenOf(String path) {
        Node directory = resolve(path).node();
        return directory == null ? List.of() : directory.children();
    }

    public Optional<String> text(String path) {
        return find(path).map(node -> node.facts().text());
    }

    public Lookup resolve(String path) {
        Deque<Step> pending = new ArrayDeque<>();
        push(pending, path, null);
        List<Node> links = new ArrayList<>(0);
        List<Node> left = new ArrayList<>(0);
        Node at = root;
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            Node next = step(at, step.name());
            if (next == null) {
                return new Lookup(null, links, left, step.link(), PosixPath.join(at.path(), step.name()), false);
            }
            if (step.name().equals("..")) {
                left.add(at);
            }
            if (!next.isSymlink()) {
                at = next;
                continue;
            }
            if (links.size() == MAX_LINKS) {
                return new Lookup(null, links, left, next, null, true);
            }
            links.add(next);
            String target = requireNonNull(next.entry().link());
            push(pending, target, next);
            if (target.startsWith("/")) {
                at = root;
            }
        }
        return new Lookup(at, links, left, null, null, false);
    }

    private @Nullable Node step(Node at, String name) {
        if (!name.equals("..")) {
            return at.children.get(name);
        }
        Node above = at;
        for (int i = 0; i < ABOVE_SITE_PACKAGES.size() && above != null; i++) {
            above = above.children.get(ABOVE_SITE_PACKAGES.get(i));
        }
        if (above != null && above.isDirectory()) {
            return above;
        }
        return at.isDirectory() && !at.name().equals(PIP_PREFIX) && (anchored || !at.isRoot()) ? at.parent() : null;
    }

    private static void push(Deque<Step> pending, String path, @Nullable Node link) {
        List<String> parts = PosixPath.components(path);
        for (int i = parts.size() - 1; i >= 0; i--) {
            pending.push(new Step(parts.get(i), link));
        }
    }

    private record Step(String name, @Nullable Node link) {}
}
