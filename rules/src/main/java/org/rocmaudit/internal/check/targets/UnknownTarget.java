package org.rocmaudit.internal.check.targets;

import java.util.List;
import java.util.SortedSet;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A well-formed target that the table lacks. */
public final class UnknownTarget extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        SortedSet<GpuTarget> targets = GpuFile.targets(audit.inventory().code());
        targets.addAll(audit.declaration().targets());
        targets.removeIf(audit.policy().table()::knows);
        List<String> unknown =
                targets.stream().map(GpuTarget::processor).distinct().toList();
        if (!unknown.isEmpty()) {
            report.accept(finding(
                            unknown.stream().map(GpuTarget::of).toList(),
                            some -> "the target table lacks " + Words.spaced(some) + "; compared by name only")
                    .listingFiles(audit.inventory().filesWith(target -> unknown.contains(target.processor())))
                    .fix("correct the name, or describe the new GPU in a file for --target-table"));
        }
    }
}
