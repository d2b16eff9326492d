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

/** The kernels that rocBLAS, hipBLASLt or hipSPARSELt load from a directory: for each GPU an index, and what that names. */
public final class TensileDirectory {
    private final TensileFolder top;
    private final Map<String, TensileFolder> perProcessor = new TreeMap<>();
    private final List<Node> files;
    private final List<CodeGroup> code;
    private final boolean hasHelpers;

    private TensileDirectory(String path, Node directory, FileTree tree) {
        top = new TensileFolder(path, directory, tree);
        for (Node entry : directory.children()) {
            if (isPerGpuFolder(entry)) {
                tree.find(entry.path())
                        .filter(Node::isDirectory)
                        .ifPresent(below -> perProcessor.put(
                                entry.name(), new TensileFolder(PosixPath.join(path, entry.name()), below, tree)));
            }
        }
        files = folders()
                .flatMap(folder -> folder.files().stream())
                .distinct()
                .sorted(Comparator.comparing(Node::name))
                .toList();
        code = GpuFile.distinctGroups(
                folders().flatMap(folder -> folder.code().stream()).toList());
        hasHelpers = names().anyMatch(name -> name.startsWith(TensileIndex.HELPERS + "gfx"));
    }

    /** Empty where that is no directory, or holds no file of Tensile's. */
    static Optional<TensileDirectory> at(String path, FileTree tree) {
        return tree.find(path)
                .filter(directory -> path.startsWith("/") && directory.isDirectory())
                .map(directory -> new TensileDirectory(path, directory, tree))
                .filter(found -> found.names().anyMatch(TensileIndex::isTensileFile));
    }

    /** Newer builds keep each GPU's files in a subdirectory such as gfx90a. */
    public static boolean isPerGpuFolder(Node entry) {
        return entry.name().startsWith("gfx");
    }

    private Stream<TensileFolder> folders() {
        return Stream.concat(Stream.of(top), perProcessor.values().stream());
    }

    private Stream<String> names() {
        return folders().flatMap(folder -> folder.names().stream());
    }

    List<Node> files() {
        return files;
    }

    List<CodeGroup> code() {
        return code;
    }

    /** Whether the build made helper kernels, which no index names. It then made them for every target. */
    boolean hasHelpers() {
        return hasHelpers;
    }

    /** The targets that have an index of their own. */
    public List<String> indexed() {
        return folders()
                .flatMap(TensileFolder::indexed)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    TensileFolder top() {
        return top;
    }

    /** The first of GPU-xnack±, GPU and a revision such as gfx1250v0 that exists takes the directory's place. */
    TensileFolder folderFor(GpuTarget gpu) {
        return Stream.concat(
                        Stream.of(gpu.processor() + xnackSuffix(gpu), gpu.processor()),
                        perProcessor.keySet().stream().filter(name -> name.startsWith(gpu.processor() + "v")))
                .flatMap(name -> Stream.ofNullable(perProcessor.get(name)))
                .findFirst()
                .orElse(top);
    }

    static String xnackSuffix(GpuTarget gpu) {
        return gpu.xnack() == Feature.ON ? "-xnack+" : "-xnack-";
    }
}
