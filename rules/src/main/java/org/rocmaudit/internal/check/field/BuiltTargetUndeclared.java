package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A target that was built and that the field omits. */
public final class BuiltTargetUndeclared extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<GpuTarget> declared = audit.declaration().comparableTargets();
        if (declared.isEmpty()) {
            return;
        }
        Set<String> standIns = DeclaredTargetIndirect.standIns(audit).keySet();
        List<GpuTarget> undeclared = GpuFile.targets(audit.inventory().builtCode()).stream()
                .filter(built -> declared.stream().noneMatch(built::matches) && !standIns.contains(built.processor()))
                .toList();
        if (!undeclared.isEmpty()) {
            List<GpuTarget> ids = undeclared.stream()
                    .map(GpuTarget::withoutGenericVersion)
                    .distinct()
                    .toList();
            report.accept(finding(
                            ids,
                            some -> "ships code for " + Words.spaced(some)
                                    + ", which its control file does not declare")
                    .listingFiles(audit.inventory().filesWith(undeclared::contains))
                    .fix("set the field to: " + Words.spaced(audit.inventory().builtProcessors())));
        }
    }
}
