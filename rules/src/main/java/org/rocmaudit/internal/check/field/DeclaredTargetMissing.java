package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A target that the field promises and no shipped code serves. */
public final class DeclaredTargetMissing extends AbsenceRule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GapGroup gaps :
                GapGroup.among(audit.gaps().of(RequirementSource.FIELD).stream().filter(gap -> gap.file() == null))) {
            report.accept(finding(
                            gaps.targets(),
                            missing -> "declares " + Words.spaced(missing) + " but ships no code for "
                                    + (missing.size() == 1 ? "it" : "them"))
                    .with(
                            "built",
                            Words.spaced(GpuFile.targets(audit.inventory().code())))
                    .fix("pass the whole target list to the compiler, or set the field from 'rocm-audit field'"));
        }
    }
}
