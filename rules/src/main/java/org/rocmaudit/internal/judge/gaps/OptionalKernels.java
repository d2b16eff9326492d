package org.rocmaudit.internal.judge.gaps;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Looks for the kernels that a library can do without: aotriton's images, and MIOpen's plug-in for each GPU. */
public final class OptionalKernels {
    private OptionalKernels() {}

    /** What a library can lack. */
    public enum Kind {
        ALL_IMAGES,
        IMAGES,
        PLUGINS
    }

    /**
     * Optional kernels that one library lacks.
     *
     * @param place the directory of the images, or the plug-ins' file name with "GPU" in place of the target
     */
    public record Lack(Node library, Kind kind, String place, List<GpuTarget> gpus) {}

    static List<Lack> lacking(List<Node> libraries, List<GpuTarget> wanted, SystemView system) {
        List<Lack> lacks = new ArrayList<>();
        for (Node library : libraries) {
            KernelImages images = system.images(library).orElse(null);
            if (images != null && system.assumptions().mustHoldKernelDirectory(library, images.path())) {
                lacks.add(ofImages(images, wanted, system));
            }
            boolean opensPlugins =
                    system.loader().runTimeNeeds().of(library).stream().anyMatch(RunTimeNeed::isPerGpu);
            if (opensPlugins
                    && system.assumptions()
                            .mustHoldKernelDirectory(library, library.parent().path())) {
                for (Opened opened : system.loader().opened(library, library.path())) {
                    if (opened.opener().equals(library) && opened.need().isPerGpu()) {
                        lacks.add(ofPlugins(opened, wanted));
                    }
                }
            }
        }
        lacks.removeIf(lack -> lack.kind() != Kind.ALL_IMAGES && lack.gpus().isEmpty());
        return lacks;
    }

    private static Lack ofImages(KernelImages images, List<GpuTarget> wanted, SystemView system) {
        if (images.areAbsent()) {
            return new Lack(images.library(), Kind.ALL_IMAGES, images.path(), List.of());
        }
        List<GpuTarget> unserved = wanted.stream()
                .filter(gpu -> !images.serve(
                        system.table().inDefaultMode(gpu), system.runtimes().ideal()))
                .toList();
        return new Lack(images.library(), Kind.IMAGES, images.path(), unserved);
    }

    private static Lack ofPlugins(Opened plugins, List<GpuTarget> wanted) {
        String pattern = PosixPath.name(plugins.need().places().get(0));
        List<String> present = plugins.paths().stream().map(PosixPath::name).toList();
        List<GpuTarget> unserved = wanted.stream()
                .filter(gpu -> !present.contains(pattern.replace(RunTimeNeed.GPU, gpu.processor())))
                .toList();
        return new Lack(plugins.opener(), Kind.PLUGINS, pattern.replace(RunTimeNeed.GPU, "GPU"), unserved);
    }
}
