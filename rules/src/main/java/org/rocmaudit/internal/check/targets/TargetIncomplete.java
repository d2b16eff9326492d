package org.rocmaudit.internal.check.targets;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.KernelDetails;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A host binary in which only some translation units were built for a target. */
public final class TargetIncomplete extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        // A split library's gaps are kpack-missing.
        Stream<Gap> uneven = audit.gaps().of(RequirementSource.ITSELF).stream()
                .filter(gap -> gap.obstacle().detail() instanceof KernelDetails.BundlesLack
                        && gap.obstacle().file().facts().kpack() == null);
        for (GapGroup gaps :
                GapGroup.among(uneven, gap -> gap.obstacle().detail().parts())) {
            KernelDetails.BundlesLack first =
                    (KernelDetails.BundlesLack) gaps.first().obstacle().detail();
            String count = first.parts().size() + " of " + first.bundles() + " bundles with kernels";
            String names = " (bundle " + Words.firstFew(first.parts()) + ")";
            report.accept(
                    finding(gaps, gaps.ids(), targets -> count + " cannot run on " + Words.spaced(targets) + names)
                            .withAmount(first.parts().size())
                            .fix("compile every translation unit with the same --offload-arch list"));
        }
    }
}
