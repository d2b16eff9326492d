package org.rocmaudit.internal.check.kernels;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.BundleLayout;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;

/** An entry whose id names another target than its code object, or is not one that HIP looks for. */
public final class BundleLabelMismatch extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.inventory().gpuFiles()) {
            for (DeviceCode code : GpuFile.entriesIn(file.node())) {
                if (code.wrongLabel() != null) {
                    String actual = code.target().id();
                    report.accept(
                            finding(file.node(), "an entry labelled " + code.wrongLabel() + " holds code for " + actual)
                                    .withDetail(code.wrongLabel())
                                    .fix("give the bundler its inputs in the order of its --targets list"));
                }
            }
            checkIds(file, audit, report);
        }
    }

    private void checkIds(GpuFile file, Audit audit, Consumer<Finding> report) {
        for (CodeGroup group : file.kernelGroups()) {
            BundleLayout layout = group.layout();
            if (layout == null || layout.unusualIds().isEmpty()) {
                continue;
            }
            GpuRuntime runtime = audit.inventory().runtimeFor(file.node());
            for (DeviceCode code : group.entries()) {
                if (code.form() == CodeForm.NATIVE && !runtime.findsId(code, group)) {
                    String id = layout.idBefore(code.target()) + code.target().id();
                    // A HIP that is newer than the table may know a newer compiler's ids.
                    report.accept(finding(file.node(), "HIP does not recognise the bundle label " + id)
                            .withSeverity(runtime.isKnown() ? Severity.ERROR : Severity.WARNING)
                            .withDetail(id)
                            .with("runtime", runtime.names().toString())
                            .fix(
                                    "use a compiler and a HIP of the same ROCm release; if you run clang-offload-bundler yourself, label the code "
                                            + BundleLayout.USUAL_ID
                                            + code.target().id()));
                }
            }
        }
    }
}
