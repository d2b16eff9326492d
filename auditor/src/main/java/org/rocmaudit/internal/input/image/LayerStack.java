package org.rocmaudit.internal.input.image;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TreeBuilder;

/**
 * Applies one layer to a file tree, as the OCI image specification says. The whiteout {@code .wh.NAME} deletes NAME
 * from the lower layers, and {@code .wh..wh..opq} deletes all that they have in its directory.
 */
public final class LayerStack {
    private static final String WHITEOUT = ".wh.";
    private static final String OPAQUE = ".wh..wh..opq";

    private final TreeBuilder builder;
    private final Origin origin;
    /** The nodes that this layer has written so far, and their parent directories. Whiteouts spare them. */
    private final Set<Node> written = new HashSet<>();

    private LayerStack(TreeBuilder builder, Origin origin) {
        this.builder = builder;
        this.origin = origin;
    }

    public static boolean isWhiteout(Entry entry) {
        return entry.path().contains("/" + WHITEOUT);
    }

    /** The entry that deletes this path from the lower layers. */
    public static Entry whiteoutOf(String path) {
        return Entry.of(PosixPath.join(PosixPath.parent(path), WHITEOUT + PosixPath.name(path)), EntryType.FILE)
                .withMode(0);
    }

    public static void apply(List<Entry> entries, Origin origin, TreeBuilder builder) {
        apply(entries, origin, builder, (entry, node) -> {});
    }

    /** {@code placed} is told the node that each entry became. Order matters: an entry may replace a symbolic link that lies on the path of a later entry. */
    public static void apply(List<Entry> entries, Origin origin, TreeBuilder builder, BiConsumer<Entry, Node> placed) {
        LayerStack stack = new LayerStack(builder, origin);
        boolean hasWhiteouts = entries.stream().anyMatch(LayerStack::isWhiteout);
        for (Entry entry : entries) {
            if (isWhiteout(entry)) {
                stack.hiddenBy(entry.path()).forEach(stack::removeLower);
            } else {
                Node node = builder.replace(entry, origin);
                placed.accept(entry, node);
                while (hasWhiteouts && stack.written.add(node)) {
                    node = node.parent();
                }
            }
        }
    }

    private List<Node> hiddenBy(String whiteout) {
        String name = PosixPath.name(whiteout);
        String directory = PosixPath.parent(whiteout);
        if (name.equals(OPAQUE)) {
            return List.copyOf(
                    builder.tree().find(directory).map(Node::children).orElse(List.of()));
        }
        if (!name.startsWith(WHITEOUT)) {
            return List.of();
        }
        return builder.tree().findEntry(PosixPath.join(directory, name.substring(WHITEOUT.length()))).stream()
                .toList();
    }

    /** Removes only what lower layers wrote, even if the whiteout comes after this layer's own files in the tar. */
    private void removeLower(Node node) {
        if (written.contains(node)) {
            List.copyOf(node.children()).forEach(this::removeLower);
        } else {
            builder.remove(node, requireNonNullElse(origin.layer(), origin.name()));
        }
    }
}
