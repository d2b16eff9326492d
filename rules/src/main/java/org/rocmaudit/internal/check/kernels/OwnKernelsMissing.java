package org.rocmaudit.internal.check.kernels;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.finding.Finding;

/** A package that --own-kernels names, and that has none. */
public final class OwnKernelsMissing extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (audit.policy().demand().needsOwnKernels(audit.subject())
                && !audit.inventory().kernelSource().isOwn()) {
            report.accept(finding("has no kernels of its own")
                    .withFirstFew("uses those of", audit.inventory().loadedKernelLibraries())
                    .fix("look in the build log for why HIP was switched off"));
        }
    }
}
