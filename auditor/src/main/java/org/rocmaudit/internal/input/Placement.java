package org.rocmaudit.internal.input;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;

/**
 * The options that change where an input's files lie in its tree, and which of them are there.
 *
 * @param at the directory of {@code --at}, in which a tree or file will be installed; null if that is not known
 * @param without the patterns of {@code --without}: files to leave out, to see whether the rest still runs
 */
public record Placement(@Nullable String at, List<Glob> without) {

    public static final Placement AS_IS = new Placement(null, List.of());

    public List<Entry> place(List<Entry> entries) {
        return at == null
                ? entries
                : entries.stream().map(entry -> entry.under(at)).toList();
    }

    public Placement unpruned() {
        return new Placement(at, List.of());
    }

    /**
     * A pattern matches a file by its installed path, or by its path within the input. The pattern's leading
     * directories may be links, so /opt/rocm/lib/* also matches the files of /opt/rocm-7.0/lib.
     */
    private Predicate<Node> matcher(Glob glob, FileTree tree) {
        Glob resolved = withLinksResolved(glob, tree);
        boolean differs = !resolved.pattern().equals(glob.pattern());
        return node -> glob.matchesPath(node.path())
                || glob.matchesPath(pathInInput(node.shippedPath()))
                || (differs && resolved.matchesPath(node.path()));
    }

    /** Whether --without names a file, or a directory above it. The file may be one that a later layer deleted. */
    public Predicate<Node> leavesOut(FileTree tree) {
        Predicate<Node> isNamed =
                without.stream().map(glob -> matcher(glob, tree)).reduce(node -> false, Predicate::or);
        return file ->
                Stream.iterate(file, node -> !node.isRoot(), Node::parent).anyMatch(isNamed);
    }

    private static Glob withLinksResolved(Glob glob, FileTree tree) {
        String beforeWildcard = glob.pattern().replaceFirst("(?s)[*?\\[].*|/+$", "");
        int slash = beforeWildcard.lastIndexOf('/');
        if (!beforeWildcard.startsWith("/") || slash == 0) {
            return glob;
        }
        String rest = glob.pattern().substring(slash + 1);
        return tree.find(beforeWildcard.substring(0, slash))
                .map(directory -> new Glob(PosixPath.join(directory.path(), rest)))
                .orElse(glob);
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

    /** The reverse of {@link #place}: with --at /opt/app, "/opt/app/bin/x" becomes "/bin/x". */
    public String pathInInput(String path) {
        return at != null && path.startsWith(PosixPath.join(at, ""))
                ? path.substring(PosixPath.join(at, "").length() - 1)
                : path;
    }

    /** Removes from the tree all that the patterns of --without match. */
    public Pruned prune(TreeBuilder builder) {
        long bytes = 0;
        int files = 0;
        Set<Entry> entries = Collections.newSetFromMap(new IdentityHashMap<>());
        List<String> unmatched = new ArrayList<>();
        for (Glob glob : without) {
            Set<Node> gone = nodesToPrune(glob, builder.tree());
            if (gone.isEmpty()) {
                unmatched.add(glob.pattern());
            }
            // Hard links share one entry, and a file that keeps another hard link frees no space.
            Set<Entry> freed = Collections.newSetFromMap(new IdentityHashMap<>());
            for (Node node : gone) {
                files += node.isDirectory() ? 0 : 1;
                freed.add(node.entry());
                if (!gone.contains(node.parent())) {
                    builder.prune(node, "--without " + glob);
                }
            }
            builder.tree().root().descendants().forEach(node -> freed.remove(node.entry()));
            entries.addAll(freed);
            bytes += freed.stream().mapToLong(Entry::size).sum();
        }
        builder.subtractShippedBytes(bytes);
        return new Pruned(files, bytes, unmatched, entries);
    }

    /** The input's own files that match, and each directory that matches with all that is in it, context included. */
    private Set<Node> nodesToPrune(Glob glob, FileTree tree) {
        Predicate<Node> matches = matcher(glob, tree);
        Set<Node> nodes = new LinkedHashSet<>();
        for (Node node : tree.root().descendants()) {
            boolean prunable = node.isDirectory() || node.origin().judged();
            if (nodes.contains(node.parent()) || (prunable && matches.test(node))) {
                nodes.add(node);
            }
        }
        return nodes;
    }
}
