package org.rocmaudit.internal.check.targets;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
        List<String> unknown = Stream.concat(
                        audit.declaration().targets().stream(),
                        GpuFile.targets(audit.inventory().code()).stream())
                .filter(target -> !audit.policy().table().knows(target))
                .sorted()
                .map(GpuTarget::processor)
                .distinct()
                .toList();
        if (!unknown.isEmpty()) {
            report.accept(finding(
                            unknown.stream().map(GpuTarget::of).toList(),
                            some -> "the target table lacks " + Words.spaced(some) + "; compared by name only")
                    .listingFiles(audit.inventory().filesWith(target -> unknown.contains(target.processor())))
                    .fix("correct the name, or describe the new GPU in a file for --target-table"));
        }
    }
}
