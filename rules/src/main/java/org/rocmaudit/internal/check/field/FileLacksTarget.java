package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A required file, or a group of per-target files, without a declared target. */
public final class FileLacksTarget extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<Gap> all = audit.gaps().of(RequirementSource.FIELD);
        Set<GpuTarget> nowhere =
                all.stream().filter(gap -> gap.file() == null).map(Gap::target).collect(Collectors.toSet());
        // Where no file has the target, declared-target-missing says so for all of them.
        for (GapGroup gaps : GapGroup.among(all.stream().filter(gap -> !nowhere.contains(gap.target())))) {
            report.accept(finding(
                            gaps,
                            gaps.targets(),
                            lacking -> "has no code for " + Words.spaced(lacking) + ", which other files have")
                    .fix("build it for the same targets as the rest of the package;"
                            + " if it is meant for one GPU, put that target in its name"));
        }
    }
}
