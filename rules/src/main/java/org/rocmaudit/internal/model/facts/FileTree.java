package org.rocmaudit.internal.model.facts;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Glob;

/** The files of an input. Paths resolve as Linux would resolve them inside a chroot, so none leaves the tree. */
public final class FileTree {
    /**
     * A wheel's tree is a site-packages directory, but a wheel can also install files into the prefix three levels
     * above it, such as bin/tool. This made-up directory in site-packages stands for that prefix.
     */
    public static final String PIP_PREFIX = ".pip-prefix";

    /** Where {@code ..} leads from a site-packages directory that has a {@link #PIP_PREFIX}. */
    private static final List<String> ABOVE_SITE_PACKAGES = List.of(PIP_PREFIX, "lib", "python");

    /** Linux's MAXSYMLINKS. */
    private static final int MAX_LINKS = 40;

    private final Node root = new Node(null, "", Entry.of("/", EntryType.DIRECTORY), Origin.context(""));
    private final boolean anchored;
    long shippedBytes;
    final Map<String, String> removals = new HashMap<>();
    final Set<String> pruned = new HashSet<>();

    /** The audited directories that are read on demand. Their files are not yet in {@link #shippedBytes}. */
    final List<FileSource> uncounted = new ArrayList<>(0);

    boolean hasPlacelessContext;
    private final Set<Node> inaccessible = new LinkedHashSet<>();

    /** Reads many files at once. Null if all have been read. */
    @Nullable
    Consumer<List<? extends FileSource>> reader;

    private Supplier<List<Node>> nodes = new Once<>(root::descendants);

    FileTree(boolean anchored) {
        this.anchored = anchored;
    }

    public Node root() {
        return root;
    }

    /** Whether the root stands for a system's /. If not, its place is unknown, and {@code ..} from it leads nowhere. */
    public boolean isAnchored() {
        return anchored;
    }

    /**
     * Maps the real path of each removed file to the layer or --without pattern that removed it. For a layer, only
     * links and files with facts are recorded.
     */
    public Map<String, String> removals() {
        return Collections.unmodifiableMap(removals);
    }

    /** Whether a --without pattern removed the file with this real path. */
    public boolean wasPruned(@Nullable String path) {
        return pruned.contains(path);
    }

    /** The size of all audited files, including those that a later layer has deleted or replaced. */
    public long shippedBytes() {
        Set<Entry> files = Collections.newSetFromMap(new IdentityHashMap<>());
        for (FileSource directory : uncounted) {
            List<Node> below = new Node(null, "", directory, root.origin()).descendants();
            readAhead(below).stream().filter(Node::isFile).forEach(file -> files.add(file.entry()));
        }
        return shippedBytes + files.stream().mapToLong(Entry::size).sum();
    }

    /** Whether some of its files are read only when they are asked for, so that a look at all of them is slow. */
    public boolean isReadOnDemand() {
        return reader != null;
    }

    /** The directories that could not be listed, and that some path has led to so far. What was sought may be in them. */
    public Set<Node> inaccessible() {
        return Collections.unmodifiableSet(inaccessible);
    }

    public boolean hasPlacelessContext() {
        return hasPlacelessContext;
    }

    /** All nodes, in path order. This lists every directory, so it is for the questions that a sound program does not raise. */
    public List<Node> nodes() {
        return nodes.get();
    }

    /** Has {@link #nodes} give only these, so that no search by name looks further. Any path still leads where it did. */
    public void searchOnly(Supplier<List<Node>> some) {
        nodes = new Once<>(some);
    }

    /** Returns the files, having read them in parallel. For a caller that will ask for the facts of each. */
    public List<Node> readAhead(List<Node> files) {
        if (reader != null) {
            reader.accept(files.stream().filter(Node::isFile).toList());
        }
        return files;
    }

    /** The existing paths below a directory that match the patterns, of which there is one for each component. */
    public List<String> pathsMatching(String start, List<String> patterns) {
        List<String> paths = find(start).isPresent() ? List.of(start) : List.of();
        for (String pattern : patterns) {
            paths = paths.stream()
                    .flatMap(
                            directory -> namesMatching(pattern, directory).map(name -> PosixPath.join(directory, name)))
                    .filter(path -> find(path).isPresent())
                    .toList();
        }
        return paths;
    }

    private Stream<String> namesMatching(String pattern, String directory) {
        return pattern.contains("*")
                ? childrenOf(directory).stream().map(Node::name).filter(new Glob(pattern)::matches)
                : Stream.of(pattern);
    }

    /** For a wheel's tree, the path below pip's prefix, such as /bin/tool. Any other tree's path is unchanged. */
    public String asInstalled(String path) {
        int prefix = path.indexOf("/" + PIP_PREFIX);
        if (prefix >= 0) {
            return path.substring(prefix + PIP_PREFIX.length() + 1);
        }
        return root.hasChild(PIP_PREFIX) ? "/lib/python3.X/site-packages" + path : path;
    }

    /** The node that a path leads to, with all links followed. */
    public Optional<Node> find(String path) {
        return Optional.ofNullable(resolve(path).node());
    }

    /** The node at a path, without following a link in its last component. */
    public Optional<Node> findEntry(String path) {
        return find(PosixPath.parent(path)).map(directory -> directory.listing().get(PosixPath.name(path)));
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
        List<Node> leftDirectories = new ArrayList<>(0);
        Node current = root;
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            Node next = follow(current, step.name());
            if (next == null) {
                return new Lookup(
                        null, links, leftDirectories, step.link(), PosixPath.join(current.path(), step.name()), false);
            }
            if (step.name().equals("..")) {
                leftDirectories.add(current);
            }
            if (next.isInaccessible()) {
                inaccessible.add(next);
            }
            if (!next.isSymlink()) {
                current = next;
                continue;
            }
            if (links.size() == MAX_LINKS) {
                return new Lookup(null, links, leftDirectories, next, null, true);
            }
            links.add(next);
            String target = requireNonNull(next.status().link());
            push(pending, target, next);
            if (target.startsWith("/")) {
                current = root;
            }
        }
        return new Lookup(current, links, leftDirectories, null, null, false);
    }

    private @Nullable Node follow(Node current, String name) {
        if (!name.equals("..")) {
            return current.listing().get(name);
        }
        Node above = current;
        for (int i = 0; i < ABOVE_SITE_PACKAGES.size() && above != null; i++) {
            above = above.listing().get(ABOVE_SITE_PACKAGES.get(i));
        }
        if (above != null && above.isDirectory()) {
            return above;
        }
        boolean parentIsUnknown = current.name().equals(PIP_PREFIX) || (current.isRoot() && !anchored);
        return current.isDirectory() && !parentIsUnknown ? current.parent() : null;
    }

    private static void push(Deque<Step> pending, String path, @Nullable Node link) {
        List<String> parts = PosixPath.components(path);
        for (int i = parts.size() - 1; i >= 0; i--) {
            pending.push(new Step(parts.get(i), link));
        }
    }

    /** A path component that is still to be resolved, and the link whose target it comes from, if any. */
    private record Step(String name, @Nullable Node link) {}
}
