package org.rocmaudit.internal.check.targets;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.Remedy;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/** An expected GPU on which something is not shown to run, because its kernels were not supplied. */
public final class ExpectedTargetUnproved extends Rule implements Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Stream<Gap> unproved = audit.gaps().of(RequirementSource.RUN).stream()
                .filter(gap -> gap.cause().rules().contains(id()));
        for (GapGroup gaps : GapGroup.among(unproved)) {
            Detail detail = gaps.first().obstacle().detail();
            String why = detail.parts().isEmpty()
                    ? detail.describe()
                    : "supply " + Words.firstFew(detail.parts()) + " with --with";
            report.accept(finding(
                            gaps,
                            gaps.gpus(),
                            gpus -> "nothing shows that it runs on " + Words.spaced(gpus) + "; " + why)
                    .fix(Remedy.of(gaps.first().obstacle(), gaps.gpus(), /* isFileNamed= */ true)));
        }
    }
}
