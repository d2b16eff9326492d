package org.rocmaudit.internal.check.kernels;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A library such as aotriton without its kernel images, or without those for a GPU that is expected or declared. */
public final class KernelImagesMissing extends AbsenceRule implements Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Node library : audit.binaries()) {
            audit.system()
                    .images(library)
                    .filter(images -> audit.assumptions().mustHoldKernelDirectory(library, images.path()))
                    .flatMap(images -> check(library, images, audit))
                    .ifPresent(report);
            if (audit.system().loader().runTimeNeeds().of(library).stream().anyMatch(RunTimeNeed::isPerGpu)
                    && audit.assumptions()
                            .mustHoldKernelDirectory(library, library.parent().path())) {
                audit.system().loader().opened(library, library.path()).stream()
                        .filter(opened ->
                                opened.opener().equals(library) && opened.need().isPerGpu())
                        .forEach(opened -> check(opened, audit).ifPresent(report));
            }
        }
    }

    private Optional<Finding> check(Node library, KernelImages images, Audit audit) {
        if (images.areAbsent()) {
            return Optional.of(finding(library, "has no kernel images in " + images.path())
                    .fix("ship that directory with the library"));
        }
        List<GpuTarget> lacking = wanted(audit)
                .filter(gpu -> !images.serve(
                        audit.table().inDefaultMode(gpu),
                        audit.system().runtimes().ideal()))
                .toList();
        return Optional.of(finding(
                                library,
                                lacking,
                                gpus -> "has no kernel images for " + Words.spaced(gpus) + " in " + images.path())
                        .fix("build the images for these GPUs too; without them, callers fall back or fail"))
                .filter(any -> !lacking.isEmpty());
    }

    private Optional<Finding> check(Opened plugins, Audit audit) {
        String name = PosixPath.name(plugins.need().places().get(0));
        List<GpuTarget> lacking = wanted(audit)
                .filter(gpu -> plugins.paths().stream()
                        .noneMatch(path -> path.endsWith("/" + name.replace(RunTimeNeed.GPU, gpu.processor()))))
                .toList();
        return Optional.of(finding(
                                plugins.opener(),
                                lacking,
                                gpus -> "has no " + name.replace(RunTimeNeed.GPU, "GPU") + " for " + Words.spaced(gpus))
                        .fix("ship the plug-ins for these GPUs too; without them, it falls back to slower kernels"))
                .filter(any -> !lacking.isEmpty());
    }

    private static Stream<GpuTarget> wanted(Audit audit) {
        return Stream.concat(audit.requiredGpus().gpus().stream(), audit.declared().stream())
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .flatMap(target -> audit.table().gpusOf(target).stream())
                .distinct();
    }
}
