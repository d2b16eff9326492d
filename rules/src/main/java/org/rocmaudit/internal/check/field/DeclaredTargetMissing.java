package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A target that the field promises and no shipped code serves. */
public final class DeclaredTargetMissing extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Stream<Gap> inNoFile = audit.gaps().of(RequirementSource.FIELD).stream().filter(gap -> gap.file() == null);
        for (GapGroup gaps : GapGroup.among(inNoFile)) {
            String built = Words.spaced(GpuFile.targets(audit.inventory().code()));
            report.accept(about(gaps.targets())
                    .with("built", built)
                    .fix("pass the whole target list to the compiler, or set the field from 'rocm-audit field'"));
        }
    }

    public Finding about(List<GpuTarget> targets) {
        return finding(
                targets,
                missing -> "declares " + Words.spaced(missing) + " but ships no code for "
                        + (missing.size() == 1 ? "it" : "them"));
    }
}
