package org.rocmaudit.internal.check.targets;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.subject.GpuEnvironment.GfxOverride;
import org.rocmaudit.internal.model.text.Words;

/** An image whose HSA_OVERRIDE_GFX_VERSION names a target that its binaries lack. */
public final class GfxOverrideUnserved extends Rule implements Rule.AboutTheWholeInput {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GfxOverride override : audit.subject().gfxOverrides()) {
            Stream<Gap> unserved = audit.gaps().of(RequirementSource.OVERRIDE).stream()
                    .filter(gap -> gap.target().equals(override.target())
                            && (gap.cause().isMissingTarget() || gap.cause().scope() == Cause.Scope.UNSUPPORTED_GPU));
            for (GapGroup gaps : GapGroup.among(unserved)) {
                report.accept(finding(
                                gaps,
                                gaps.targets(),
                                target -> override + " makes ROCm treat every GPU as " + Words.spaced(target)
                                        + ", on which this file cannot run")
                        .fix("drop the variable, or set it to a target that the image was built for"));
            }
        }
    }
}
