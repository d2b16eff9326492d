package org.rocmaudit.internal.judge.kernels;

import java.util.List;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;

/** The directory of a library such as aotriton. It has one below it for each GPU or family: amd-gfx942, amd-gfx11xx. */
public record KernelImages(Node library, String path, FileTree tree) {

    public boolean areAbsent() {
        return below(path).stream().allMatch(Node::isDirectory);
    }

    private List<Node> below(String directory) {
        return tree.find(directory).map(Node::descendants).orElse(List.of());
    }

    /** Whether a directory that is opened on this GPU holds code for it. */
    public boolean serve(GpuTarget gpu, GpuRuntime runtime) {
        return tree.find(path).map(Node::children).orElse(List.of()).stream()
                .filter(directory -> isOpenedOn(directory.name(), gpu))
                .flatMap(directory -> below(directory.path()).stream())
                .map(entry -> tree.find(entry.path()).orElse(entry))
                .anyMatch(file -> SelectedCode.ofAlternatives(file.facts().code(), gpu, runtime)
                                .chosen()
                        != null);
    }

    /** Early releases name the directory after a product, such as amd-MI300X. Only its code tells which GPU that is. */
    private static boolean isOpenedOn(String name, GpuTarget gpu) {
        return !name.startsWith("amd-gfx")
                || TargetNames.in(name).stream().anyMatch(mention -> mention.covers(gpu.processor()));
    }
}
