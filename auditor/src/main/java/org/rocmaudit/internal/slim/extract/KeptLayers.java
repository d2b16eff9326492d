package org.rocmaudit.internal.slim.extract;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.input.image.StoredLayers;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.write.LayerBlobs;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.compress.Compression;

/**
 * The layers of the input that lie below the new one, for --keep-layers. A layer keeps its bytes unless one of its files
 * is removed or rewritten. Then it also gives up all its other files that depend on the GPU, so that what is left is the
 * same whichever GPUs are wanted. The new layer has all that is then still wrong: these files, corrected records, and
 * whiteouts.
 */
final class KeptLayers {
    private final StoredLayers stored;

    /** For each layer, the positions of the entries that it gives up. */
    private final List<BitSet> givenUp = new ArrayList<>();

    /** The files that the kept layers make together. */
    private final FileTree tree;

    /** What is stored for a layer. An image may have the same several times. */
    private record Version(StoredLayers.Layer source, BitSet givenUp) {}

    /**
     * @param result the chosen files
     * @param isRewritten whether a chosen file gets new content
     * @param dependsOnGpu whether a file would be removed or rewritten for some choice of GPUs
     */
    KeptLayers(
            PlacedInput input,
            Placement placement,
            StoredLayers stored,
            Set<Node> result,
            Predicate<Node> isRewritten,
            Predicate<Node> dependsOnGpu) {
        this.stored = stored;
        Origin origin = Origin.subject(input.subject().name());
        IdentityHashMap<Entry, Node> placed = new IdentityHashMap<>();
        TreeBuilder whole = new TreeBuilder(/* anchored= */ true);
        input.layers().forEach(layer -> LayerStack.apply(layer.entries(), origin, whole, placed::put));

        // A file that a later layer deleted stays where it is, unless --without names it: it may be a secret.
        Set<Entry> changed = NeededFiles.entriesOf(whole.tree().root().descendants());

        changed.addAll(NeededFiles.entriesOf(placed.values().stream()
                .filter(placement.leavesOut(whole.tree()))
                .toList()));
        changed.removeAll(NeededFiles.entriesOf(
                result.stream().filter(isRewritten.negate()).toList()));
        Set<Entry> movable =
                NeededFiles.entriesOf(result.stream().filter(dependsOnGpu).toList());
        movable.addAll(changed);

        TreeBuilder kept = new TreeBuilder(/* anchored= */ true);
        Set<Entry> gone = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Image.Layer layer : input.layers()) {
            List<Entry> entries = layer.entries();
            if (entries.stream().anyMatch(changed::contains)) {
                entries.stream().filter(movable::contains).forEach(gone::add);
            }
            BitSet leaving = new BitSet();
            List<Entry> staying = new ArrayList<>();
            for (int i = 0; i < entries.size(); i++) {
                // A hard link goes with its file, which may be in a lower layer.
                Node node = placed.get(entries.get(i));
                if (node != null && gone.contains(node.entry())) {
                    leaving.set(i);
                } else {
                    staying.add(entries.get(i));
                }
            }
            givenUp.add(leaving);
            LayerStack.apply(staying, origin, kept);
        }
        tree = kept.tree();
    }

    /** Whether the kept layers give this very file at its path. */
    @SuppressWarnings("ReferenceEquality")
    boolean have(Node node) {
        return tree.findEntry(node.path())
                .filter(own -> own.entry() == node.entry())
                .isPresent();
    }

    /** The topmost files of the kept layers that the result lacks. What lies below a file's path is hidden by that. */
    List<String> surplusTo(Set<String> directories, Set<String> others) {
        return tree.root().descendants().stream()
                .filter(node -> node.parent().isRoot()
                        || directories.contains(node.parent().path()))
                .map(Node::path)
                .filter(path -> !directories.contains(path) && !others.contains(path))
                .sorted()
                .toList();
    }

    /** {@code clamp} gives an entry of a changed layer its time. */
    List<LayerBlobs.Layer> writeTo(LayerBlobs blobs, UnaryOperator<Entry> clamp) throws IOException {
        List<Version> versions = new ArrayList<>();
        for (int index = 0; index < givenUp.size(); index++) {
            versions.add(new Version(stored.layers().get(index), givenUp.get(index)));
        }
        Map<Version, LayerBlobs.Layer> written = new HashMap<>();
        stored.readBlobs(versions.stream().map(versions::indexOf).collect(Collectors.toSet()), (index, bytes) -> {
            Version version = versions.get(index);
            written.put(
                    version,
                    version.givenUp().isEmpty()
                            ? blobs.copy(version.source(), bytes)
                            : rewrite(index, bytes, blobs, clamp));
        });
        return versions.stream()
                .map(version -> requireNonNull(written.get(version)))
                .toList();
    }

    private LayerBlobs.Layer rewrite(int index, Cursor bytes, LayerBlobs blobs, UnaryOperator<Entry> clamp)
            throws IOException {
        return blobs.write(Compression.of(bytes.peek(16)), sink -> {
            AtomicInteger position = new AtomicInteger();
            stored.readEntries(index, bytes, (entry, content) -> {
                if (!givenUp.get(index).get(position.getAndIncrement())) {
                    sink.add(clamp.apply(entry), content);
                }
            });
        });
    }
}
