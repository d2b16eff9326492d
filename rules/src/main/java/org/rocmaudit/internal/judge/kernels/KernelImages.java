package org.rocmaudit.internal.judge.kernels;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;

/** The directory of kernels that aotriton loads. It has a subdirectory for each GPU or family: amd-gfx942, amd-gfx11xx. */
public final class KernelImages {
    private final Node library;
    private final String path;
    private final FileTree tree;
    private final boolean areAbsent;
    private final Map<GpuRuntime, Map<GpuTarget, Boolean>> served = new HashMap<>();

    KernelImages(Node library, String path, FileTree tree) {
        this.library = library;
        this.path = path;
        this.tree = tree;
        areAbsent = below(path).stream().allMatch(Node::isDirectory);
    }

    public Node library() {
        return library;
    }

    public String path() {
        return path;
    }

    public boolean areAbsent() {
        return areAbsent;
    }

    private List<Node> below(String directory) {
        return tree.find(directory).map(Node::descendants).orElse(List.of());
    }

    /** Whether a subdirectory that is opened on this GPU holds code for it. */
    public boolean serve(GpuTarget gpu, GpuRuntime runtime) {
        return served.computeIfAbsent(runtime, key -> new HashMap<>())
                .computeIfAbsent(gpu, key -> search(gpu, runtime));
    }

    private boolean search(GpuTarget gpu, GpuRuntime runtime) {
        return tree.find(path).map(Node::children).orElse(List.of()).stream()
                .filter(directory -> isOpenedOn(directory.name(), gpu))
                .flatMap(directory -> below(directory.path()).stream())
                .map(entry -> tree.find(entry.path()).orElse(entry))
                .anyMatch(file -> SelectedCode.ofAlternatives(file.facts().code(), gpu, runtime)
                                .chosen()
                        != null);
    }

    /** Early releases name the subdirectory after a product. Only its code tells which GPU that is. */
    private static boolean isOpenedOn(String name, GpuTarget gpu) {
        return !name.startsWith("amd-gfx")
                || TargetNames.in(name).stream().anyMatch(mention -> mention.covers(gpu.processor()));
    }
}
