package org.rocmaudit.internal.input.image;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.input.scan.ArchiveScanner;
import org.rocmaudit.internal.input.scan.DiskDirectory;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.process.Workers;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.FuzzTargets;
import org.rocmaudit.internal.testing.Programs;

/** Random layer stacks must give the tree that umoci unpacks. Run more of them with {@code -Dstacks=500}. */
class LayerDifferentialTest extends CliTest {
    static IntStream seeds() {
        // In these stacks, a layer replaces a link by a path that leads through that same link.
        IntStream throughReplacedLink = IntStream.of(72, 207, 247);
        return IntStream.concat(IntStream.range(0, Integer.getInteger("stacks", 30)), throughReplacedLink)
                .distinct();
    }

    /** Paths are drawn from the tree so far, and so often lead through its links and collide with its entries. */
    private static Tree randomLayer(Random random, FileTree lower) {
        Tree layer = new Tree().directory("a");
        List<Node> existing = lower.root().descendants();
        List<String> parents = new ArrayList<>(List.of("", "a/"));
        existing.stream()
                .filter(node -> lower.resolve(node.path()).isDirectory())
                .forEach(node -> parents.add(node.path().substring(1) + "/"));
        Set<String> touched = new HashSet<>(Set.of("/a/"));
        for (int i = 0; i < 8; i++) {
            String parent = parents.get(random.nextInt(parents.size()));
            String name = "" + "bcde".charAt(random.nextInt(4));
            Lookup through = lower.resolve("/" + parent);
            String real = (through.node() == null
                            ? "/a/"
                            : PosixPath.join(through.node().path(), "")) + name + "/";
            // The specification forbids a layer to say two things about one path.
            List<String> used = Stream.concat(
                            Stream.of(real), through.links().stream().map(link -> link.path() + "/"))
                    .toList();
            if (used.stream()
                    .anyMatch(path -> touched.stream()
                            .anyMatch(other ->
                                    other.startsWith(path) || (path.startsWith(other) && !other.equals("/a/"))))) {
                continue;
            }
            touched.addAll(used);
            String path = parent + name;
            Node other = existing.isEmpty() ? lower.root() : existing.get(random.nextInt(existing.size()));
            switch (random.nextInt(8)) {
                case 0 -> layer.file(parent + ".wh." + name, "");
                case 1 ->
                    layer.directory(path)
                            .file(path + "/b", new byte[random.nextInt(999)])
                            .file(path + "/.wh..wh..opq", "");
                case 2, 3 ->
                    layer.directory(path).directory(path + "/c").file(path + "/c/d", new byte[random.nextInt(999)]);
                case 4 ->
                    layer.link(
                            path,
                            random.nextBoolean()
                                    ? "/a"
                                    : "../".repeat(PosixPath.components(real).size() + 1) + "a");
                case 5 -> {
                    if (other.isFile() && touched.stream().noneMatch((other.path() + "/")::startsWith)) {
                        touched.add(other.path() + "/");
                        layer.hardLink(path, other.path().substring(1));
                    }
                }
                default -> layer.file(path, new byte[random.nextInt(999)]);
            }
        }
        return layer;
    }

    private static List<String> describe(FileTree tree) {
        List<Node> nodes = tree.root().descendants();
        return nodes.stream()
                .map(node -> node + " " + node.entry().type() + " "
                        + node.entry().size() + " " + node.entry().link()
                        + (node.isFile()
                                ? nodes.stream().filter(node::isSameFile).toList()
                                : ""))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithUmoci(int seed) throws Exception {
        Programs.require("umoci");
        Random random = new Random(seed * 7919L);
        Oci image = new Oci();
        TreeBuilder model = new TreeBuilder(true);
        for (int i = 0; i < 6; i++) {
            Tree layer = randomLayer(random, model.tree());
            image.layer("RUN", layer);
            LayerStack.apply(
                    ArchiveScanner.tar(Cursor.over(Bytes.of(layer.tar())), FuzzTargets.FILES),
                    Origin.subject("image"),
                    model);
        }
        Programs.sh(work, "umoci unpack --rootless --image " + cli.word(image) + ":latest bundle");
        TreeBuilder real = new TreeBuilder(true);
        new DiskDirectory(
                        work.resolve("bundle/rootfs"),
                        new DiskDirectory.Bounds(path -> false, path -> false, false),
                        FuzzTargets.TOOLS.disk(),
                        new Workers(1))
                .scan()
                .entries()
                .forEach(entry -> real.replace(entry, Origin.subject("real")));
        assertEquals(describe(real.tree()), describe(model.tree()));
    }
}
