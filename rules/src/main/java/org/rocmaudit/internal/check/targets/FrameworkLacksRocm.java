package org.rocmaudit.internal.check.targets;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.application.Frameworks;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.target.RuntimePart;

/** A framework that would run on the CPU, where the input has ROCm or has to run on a GPU. */
public final class FrameworkLacksRocm extends Rule implements Rule.NeedsEveryFile, Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (FrameworkBuild framework : audit.application().frameworks()) {
            if (framework.vendor() != FrameworkBuild.Vendor.AMD && isMeantForAGpu(audit)) {
                Finding finding = finding(framework.file(), framework.describe())
                        .withDetail(framework.name())
                        .fix(remedyFor(framework));
                finding = withRemoval(
                        finding, audit, path -> Frameworks.isAmdBackend(framework.name(), PosixPath.name(path)));
                report.accept(audit.application().usesGpu() ? finding.withSeverity(Severity.WARNING) : finding);
            }
        }
    }

    static String remedyFor(FrameworkBuild framework) {
        return framework.ownRemedy().orElse(Cause.FRAMEWORK_LACKS_ROCM.remedy());
    }

    private static boolean isMeantForAGpu(Audit audit) {
        return audit.inventory().use() != GpuUse.NONE
                || !audit.runtimes().files(RuntimePart.HIP).isEmpty()
                || !audit.gaps().requiredGpus().gpus().isEmpty();
    }
}
