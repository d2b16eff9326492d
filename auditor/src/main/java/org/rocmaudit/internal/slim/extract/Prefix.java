package org.rocmaudit.internal.slim.extract;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/**
 * The directory of --prefix, which is taken out of its system.
 *
 * @param directory the real directory, such as /opt/rocm-7.0
 * @param named what the user named, which may be a link to it, such as /opt/rocm
 */
record Prefix(FileTree tree, Node directory, Node named) {
    static Prefix at(String path, Subject subject) {
        FileTree tree = subject.tree();
        Node directory = tree.find(path)
                .filter(node -> node.isDirectory() && !node.isRoot())
                .orElseThrow(() -> new UsageException("--prefix " + path + " is not a directory in " + subject.name()));
        return new Prefix(tree, directory, tree.findEntry(path).orElse(directory));
    }

    boolean holds(Node node) {
        Node at = node;
        while (!at.isRoot() && !at.equals(directory)) {
            at = at.parent();
        }
        return at.equals(directory) || node.equals(named);
    }

    /**
     * Returns a relative target for each link that is absolute or that passes through the rest of the system. A file
     * outside the prefix that such a link leads to is added to {@code nodes}, and a dangling link is removed from them.
     */
    Map<Node, String> makeSelfContained(Set<Node> nodes, List<String> notes) {
        Map<Node, String> targets = new HashMap<>();
        SortedSet<String> dangling = new TreeSet<>();
        SortedSet<String> outside = new TreeSet<>();
        nodes.add(named);
        Deque<Node> links = nodes.stream().filter(Node::isSymlink).collect(Collectors.toCollection(ArrayDeque::new));
        while (!links.isEmpty()) {
            Node link = links.remove();
            Lookup lookup = tree.resolve(link.path());
            Node end = lookup.node();
            if (end == null || end.isRoot() || (!holds(end) && !end.origin().judged())) {
                nodes.remove(link);
                dangling.add(link.path());
            } else if (!staysInside(link, lookup) && (!holds(end) || end.isDirectory() || nodes.contains(end))) {
                targets.put(link, relative(link, end));
                if (nodes.add(end) && !holds(end)) {
                    outside.add(end.path());
                    for (Node below : end.descendants()) {
                        if (nodes.add(below) && below.isSymlink()) {
                            links.add(below);
                        }
                    }
                }
            }
        }
        if (!dangling.isEmpty()) {
            notes.add("left out links that lead nowhere: " + Words.firstFew(dangling));
        }
        if (!outside.isEmpty()) {
            notes.add("also took these files, as links in the prefix lead to them: " + Words.firstFew(outside));
        }
        return targets;
    }

    /** A link to a name in its own directory always stays: if that is a link too, it is mended in its turn. */
    private boolean staysInside(Node link, Lookup lookup) {
        String target = Objects.requireNonNull(link.entry().link());
        boolean toSibling = !target.contains("/") && !target.equals("..") && !link.equals(named);
        return toSibling
                || (!target.startsWith("/")
                        && holds(Objects.requireNonNull(lookup.node()))
                        && lookup.links().stream().allMatch(this::holds)
                        && lookup.directories().stream().allMatch(left -> holds(left) && !left.equals(directory)));
    }

    private static String relative(Node link, Node end) {
        String path = PosixPath.fromOrigin(link.parent().path(), end.path()).substring("$ORIGIN".length());
        return path.isEmpty() ? "." : path.substring(1);
    }
}
