package org.rocmaudit.internal.image;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Origin;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.TreeBuilder;

/** Applies layers as the OCI image specification says. */
public final class LayerStack {
    private static final String WHITEOUT = ".wh.";
    private static final String OPAQUE = ".wh..wh..opq";

    private LayerStack() {}

    public static boolean isWhiteout(Entry entry) {
        return entry.path().contains("/" + WHITEOUT);
    }

    /** Whiteouts act on lower layers only, wherever they stand in the tar, so they go first. */
    public static void apply(List<Entry> entries, Origin origin, TreeBuilder builder) {
        List<Entry> whiteouts = entries.stream().filter(LayerStack::isWhiteout).toList();
        Set<String> restated = whiteouts.isEmpty()
                ? Set.of()
                : entries.stream().map(Entry::path).collect(Collectors.toSet());
        for (Entry whiteout : whiteouts) {
            String name = PosixPath.name(whiteout.path());
            String parent = PosixPath.parent(whiteout.path());
            if (name.startsWith(WHITEOUT) && !passesReplacedLink(parent, restated, builder.tree())) {
                for (Node child : List.copyOf(builder.tree()
                        .find(parent)
                        .map(dir -> hidden(dir, name, builder.tree()))
                        .orElse(List.of()))) {
                    builder.remove(child, requireNonNullElse(origin.layer(), origin.name()));
                }
            }
        }
        for (Entry entry : entries) {
            if (!isWhiteout(entry)) {
                builder.replace(entry, origin);
            }
        }
    }

    private static Collection<Node> hidden(Node directory, String marker, FileTree tree) {
        if (marker.equals(OPAQUE)) {
            return directory.children();
        }
        return tree.findEntry(PosixPath.join(directory.path(), marker.substring(WHITEOUT.length()))).stream()
                .toList();
    }

    /** Where this layer replaces a link, a marker below it must not act on the link's old target. */
    private static boolean passesReplacedLink(String directory, Set<String> restated, FileTree tree) {
        for (String path = directory; !path.equals("/"); path = PosixPath.parent(path)) {
            if (restated.contains(path)
                    && tree.findEntry(path).filter(Node::isSymlink).isPresent()) {
                return true;
            }
        }
        return false;
    }
}
