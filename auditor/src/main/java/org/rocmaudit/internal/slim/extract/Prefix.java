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

/** One directory that is taken out of its system, such as /opt/rocm. */
final class Prefix {
    private final FileTree tree;
    private final Node directory;
    private final Node named;

    private Prefix(FileTree tree, Node directory, Node named) {
        this.tree = tree;
        this.directory = directory;
        this.named = named;
    }

    static Prefix at(String path, Subject subject) {
        FileTree tree = subject.tree();
        Node directory = tree.find(path)
                .filter(node -> node.isDirectory() && !node.isRoot())
                .orElseThrow(() -> new UsageException("--prefix " + path + " is no directory in " + subject.name()));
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
     * Gives a new target to each link that is absolute or that passes through the rest of the system. What such a link
     * ends at is added, if it is outside. A link that ends nowhere is dropped.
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
                    end.descendants().stream()
                            .filter(nodes::add)
                            .filter(Node::isSymlink)
                            .forEach(links::add);
                }
            }
        }
        if (!dangling.isEmpty()) {
            notes.add("left out links that lead nowhere: " + Words.firstFew(dangling));
        }
        if (!outside.isEmpty()) {
            notes.add("also took what links in the prefix end at: " + Words.firstFew(outside));
        }
        return targets;
    }

    /** A relative link to another link may stay: that one is mended in its turn. */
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
