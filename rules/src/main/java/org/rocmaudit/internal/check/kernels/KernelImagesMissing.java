package org.rocmaudit.internal.check.kernels;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.OptionalKernels;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A library such as aotriton without its kernel images, or without those for a GPU that is expected or declared. */
public final class KernelImagesMissing extends Rule implements Rule.NeedsEveryFile, Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (OptionalKernels.Lack lack : audit.gaps().inOptionalKernels()) {
            report.accept(describe(lack));
        }
    }

    private Finding describe(OptionalKernels.Lack lack) {
        Node library = lack.library();
        return switch (lack.kind()) {
            case ALL_IMAGES ->
                finding(library, "has no kernel images in " + lack.place()).fix("ship that directory with the library");
            case IMAGES ->
                finding(
                                library,
                                lack.gpus(),
                                gpus -> "has no kernel images for " + Words.spaced(gpus) + " in " + lack.place())
                        .fix("build the images for these GPUs too; without them, callers fall back or fail");
            case PLUGINS ->
                finding(library, lack.gpus(), gpus -> "has no " + lack.place() + " for " + Words.spaced(gpus))
                        .fix("ship the plug-ins for these GPUs too; without them, it falls back to slower kernels");
        };
    }
}
