package org.rocmaudit.internal.judge.kernels;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.target.Feature;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * The kernels that rocBLAS, hipBLASLt or hipSPARSELt load from a directory: for each GPU an index, and what that names.
 *
 * @param hasHelpers whether the build made helper kernels, which no index names. It then made them for every target
 */
public record TensileDirectory(
        TensileFolder top,
        Map<String, TensileFolder> perProcessor,
        List<Node> files,
        List<CodeGroup> code,
        boolean hasHelpers) {
    /** Empty if the path is no directory, or holds none of Tensile's files. */
    static Optional<TensileDirectory> at(String path, FileTree tree) {
        Node directory = tree.find(path).orElse(null);
        if (directory == null || !directory.isDirectory() || !path.startsWith("/")) {
            return Optional.empty();
        }
        TensileFolder top = TensileFolder.read(path, directory, tree);
        Map<String, TensileFolder> perProcessor = new TreeMap<>();
        for (Node entry : directory.children()) {
            Node below = isPerGpuFolder(entry) ? tree.find(entry.path()).orElse(null) : null;
            if (below != null && below.isDirectory()) {
                perProcessor.put(entry.name(), TensileFolder.read(PosixPath.join(path, entry.name()), below, tree));
            }
        }
        List<TensileFolder> folders =
                Stream.concat(Stream.of(top), perProcessor.values().stream()).toList();
        List<String> names =
                folders.stream().flatMap(folder -> folder.names().stream()).toList();
        if (names.stream().noneMatch(TensileIndex::isTensileFile)) {
            return Optional.empty();
        }
        List<Node> files = folders.stream()
                .flatMap(folder -> folder.byName().values().stream())
                .distinct()
                .sorted(Comparator.comparing(Node::name))
                .toList();
        List<CodeGroup> code =
                folders.stream().flatMap(folder -> folder.code().stream()).toList();
        boolean hasHelpers = names.stream().anyMatch(name -> name.startsWith(TensileIndex.HELPERS + "gfx"));
        return Optional.of(new TensileDirectory(top, perProcessor, files, GpuFile.distinctGroups(code), hasHelpers));
    }

    /** Newer builds keep each GPU's files in a subdirectory such as gfx90a. */
    public static boolean isPerGpuFolder(Node entry) {
        return entry.name().startsWith("gfx");
    }

    /** The targets that have an index of their own. */
    public List<String> indexed() {
        return Stream.concat(Stream.of(top), perProcessor.values().stream())
                .flatMap(TensileFolder::indexed)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    /** The library opens the first subdirectory that exists, as in gfx90a-xnack-, gfx90a, gfx1250v0; else the top. */
    TensileFolder folderFor(GpuTarget gpu) {
        TensileFolder exact =
                perProcessor.getOrDefault(gpu.processor() + xnackSuffix(gpu), perProcessor.get(gpu.processor()));
        if (exact != null) {
            return exact;
        }
        for (Map.Entry<String, TensileFolder> folder : perProcessor.entrySet()) {
            if (folder.getKey().startsWith(gpu.processor() + "v")) {
                return folder.getValue();
            }
        }
        return top;
    }

    static String xnackSuffix(GpuTarget gpu) {
        return gpu.xnack() == Feature.ON ? "-xnack+" : "-xnack-";
    }
}
