package org.rocmaudit.internal.check.kernels;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.RequiredGpus;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.DeviceWheels;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.Sidecars;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A library with a target that its Tensile directory lacks kernel files for. */
public final class TensileLibraryMissing extends Rule implements Rule.NeedsEveryFile, Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Kernels kernels : audit.inventory().ownKernels()) {
            if (kernels.sidecars().absent().contains(Sidecars.Kind.TENSILE)) {
                Finding finding = finding(kernels.file(), "has no Tensile directory beside it")
                        .with("looks in", kernels.sidecars().lookedIn())
                        .fix(DeviceWheels.remedy(kernels.file(), List.of())
                                .orElse("ship its kernel files in one of those directories"));
                report.accept(withRemoval(finding, audit, path -> isKernelPathOf(kernels.file(), path)));
            }
        }
        Stream<Gap> lacking =
                audit.gaps().of(RequirementSource.ITSELF).stream().filter(gap -> gap.cause() == Cause.SIDECAR_LACKS);
        for (GapGroup gaps : GapGroup.among(lacking, gap -> isPrunedOnPurpose(gap.target(), audit))) {
            List<String> files = gaps.gaps().stream()
                    .flatMap(gap -> gap.obstacle().detail().parts().stream())
                    .distinct()
                    .toList();
            Finding finding = finding(
                            gaps,
                            gaps.processors(),
                            missing -> "its Tensile directory lacks kernel files for " + Words.spaced(missing))
                    .with("why", gaps.first().obstacle().detail().describe())
                    .withFirstFew("absent or wrong", files)
                    .fix("ship each target's TensileLibrary index, and all that it names, the fallback files included");
            Gap first = gaps.first();
            finding = withRemoval(
                    finding,
                    audit,
                    path -> isKernelPathOf(first.obstacle().file(), path)
                            && path.contains(first.target().processor()));
            report.accept(asInfoIfPruned(finding, gaps, audit));
        }
        checkSharedFiles(audit, report);
    }

    /** librocblas keeps its kernels below a directory named rocblas. */
    private static boolean isKernelPathOf(Node library, String path) {
        return (path + "/").contains("/" + KernelFiles.shortName(library) + "/");
    }

    private void checkSharedFiles(Audit audit, Consumer<Finding> report) {
        Stream<Gap> lacking = audit.gaps().of(RequirementSource.ITSELF).stream()
                .filter(gap -> gap.cause() == Cause.SHARED_FILE_LACKS);
        for (GapGroup gaps : GapGroup.among(
                lacking, gap -> List.of(gap.obstacle().detail().parts(), isPrunedOnPurpose(gap.target(), audit)))) {
            Obstacle first = gaps.first().obstacle();
            Finding finding = finding(
                            gaps,
                            gaps.processors(),
                            missing -> first.detail().parts().get(0) + " has nothing for " + Words.spaced(missing))
                    .withParts(first.detail().parts())
                    .with("why", first.detail().describe())
                    .fix("build that file for the whole target list; on these GPUs, the functions that load it fail");
            report.accept(asInfoIfPruned(finding, gaps, audit));
        }
    }

    private static Finding asInfoIfPruned(Finding finding, GapGroup gaps, Audit audit) {
        return isPrunedOnPurpose(gaps.first().target(), audit) ? finding.withSeverity(Severity.INFO) : finding;
    }

    /** Whether the target is not expected. That does not excuse a package that declares it, as others rely on that. */
    private static boolean isPrunedOnPurpose(GpuTarget target, Audit audit) {
        boolean promised = audit.subject().kind() == SubjectKind.PACKAGE
                && audit.subject().tree().removals().isEmpty()
                && audit.declaration().targets().stream().anyMatch(target::matches);
        RequiredGpus required = audit.gaps().requiredGpus();
        return !promised
                && required.disregards(
                        GpuTarget.of(target.processor()), audit.policy().table());
    }
}
