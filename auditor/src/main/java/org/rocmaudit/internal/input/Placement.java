package org.rocmaudit.internal.input;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;

/**
 * What the user says about where inputs will live.
 *
 * @param at the directory of a tree or file, or null where that is not known
 * @param without files to leave out, to try a prune list
 */
public record Placement(@Nullable String at, List<Glob> without) {
    /** How the cause of a removal starts, where a prune list is the cause. */
    public static final String PRUNED_BY = "--without ";

    public static final Placement AS_IS = new Placement(null, List.of());

    public List<Entry> place(List<Entry> entries) {
        return at == null
                ? entries
                : entries.stream().map(entry -> entry.under(at)).toList();
    }

    public Placement unpruned() {
        return new Placement(at, List.of());
    }

    /** A pattern matches a file where it will live, or where it lies now. Its first directories may be links, as /opt/rocm is. */
    private Predicate<Node> matcher(Glob glob, FileTree tree) {
        String literal = glob.pattern().replaceFirst("(?s)[*?\\[].*|/+$", "");
        int slash = literal.lastIndexOf('/');
        Glob resolved = !literal.startsWith("/") || slash == 0
                ? glob
                : tree.find(literal.substring(0, slash))
                        .map(directory -> new Glob(
                                PosixPath.join(directory.path(), glob.pattern().substring(slash + 1))))
                        .orElse(glob);
        boolean differs = !resolved.pattern().equals(glob.pattern());
        return node -> glob.matchesPath(node.path())
                || glob.matchesPath(unplaced(node.shippedPath()))
                || (differs && resolved.matchesPath(node.path()));
    }

    /** The input's own files that a pattern of --keep matches. */
    public List<Node> kept(Glob glob, FileTree tree) {
        Predicate<Node> test = matcher(glob, tree);
        List<Node> matching = tree.root().descendants().stream()
                .filter(node -> node.origin().judged() && test.test(node))
                .toList();
        if (matching.isEmpty()) {
            throw new UsageException("--keep " + glob + " matches nothing");
        }
        return matching;
    }

    /** The path within the input as it lies now. */
    public String unplaced(String path) {
        return at != null && path.startsWith(PosixPath.join(at, ""))
                ? path.substring(PosixPath.join(at, "").length() - 1)
                : path;
    }

    public Pruned prune(TreeBuilder builder) {
        long bytes = 0;
        int files = 0;
        Set<Entry> entries = Collections.newSetFromMap(new IdentityHashMap<>());
        List<String> idle = new ArrayList<>();
        for (Glob glob : without) {

            Set<Node> gone = new LinkedHashSet<>();
            Predicate<Node> test = matcher(glob, builder.tree());
            for (Node node : builder.tree().root().descendants()) {
                boolean matches = test.test(node);
                if (gone.contains(node.parent())
                        || (matches && (node.isDirectory() || node.origin().judged()))) {
                    gone.add(node);
                }
            }
            Set<Entry> inodes = Collections.newSetFromMap(new IdentityHashMap<>());
            for (Node node : gone) {
                files += node.isDirectory() ? 0 : 1;
                inodes.add(node.entry());
                if (!gone.contains(node.parent())) {
                    builder.prune(node, PRUNED_BY + glob);
                }
            }
            // A file that keeps another hard link saves nothing.
            builder.tree().root().descendants().forEach(node -> inodes.remove(node.entry()));
            entries.addAll(inodes);
            bytes += inodes.stream().mapToLong(Entry::size).sum();
            if (gone.isEmpty()) {
                idle.add(glob.pattern());
            }
        }
        builder.discount(bytes);
        return new Pruned(files, bytes, idle, entries);
    }
}
