package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A declared generic version that is not the built one. */
public final class GenericVersionMismatch extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GpuTarget declared : audit.declaration().comparableTargets()) {
            if (declared.genericVersion() == GpuTarget.NO_VERSION) {
                continue;
            }
            List<GpuTarget> built = GpuFile.targets(audit.inventory().code()).stream()
                    .filter(target -> target.matches(declared) && target.genericVersion() != GpuTarget.NO_VERSION)
                    .toList();
            if (!built.isEmpty()
                    && built.stream().noneMatch(target -> target.genericVersion() == declared.genericVersion())) {
                report.accept(finding("declares " + declared + " but ships " + Words.spaced(built))
                        .forTargets(List.of(declared))
                        .listingFiles(audit.inventory().filesWith(built::contains))
                        .fix("declare " + built.get(0) + ", or leave the version out"));
            }
        }
    }
}
