package org.rocmaudit.internal.check.targets;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.text.Words;

/** An expected GPU for which the kernels are in something that was not supplied. */
public final class ExpectedTargetUnproved extends Rule implements Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GapGroup gaps : GapGroup.among(audit.gaps(Gap.RequirementSource.RUN).stream()
                .filter(gap -> gap.cause() == Obstacle.Cause.KERNELS_NOT_SUPPLIED))) {
            String absent = Words.firstFew(gaps.first().obstacle().parts());
            report.accept(finding(
                            gaps,
                            gaps.gpus(),
                            gpus -> "nothing shows that it runs on " + Words.spaced(gpus) + "; supply " + absent
                                    + " with --with")
                    .fix("name the package or file that has the kernels, or installed:/ if it is installed here"));
        }
    }
}
