package org.rocmaudit.internal.check.targets;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.RequiredGpus;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;

/** A precompiled library in the closure that cannot serve a GPU that the binary which loads it was built for. */
public final class DependencyLacksTarget extends Rule implements Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        RequiredGpus duty = audit.gaps().requiredGpus();
        // Other rules have the expected GPUs, a runtime that is too old, and a judged library without its kernel files.
        Stream<Gap> lacking = audit.gaps().of(RequirementSource.CALLER).stream()
                .filter(gap -> duty.gpus().isEmpty()
                        || duty.disregards(gap.gpu(), audit.policy().table()))
                .filter(gap -> gap.cause().scope() != Cause.Scope.REFUSED_CODE
                        && !(gap.cause() == Cause.SIDECAR_ABSENT
                                && gap.obstacle().file().origin().judged()));
        for (GapGroup gaps : GapGroup.among(lacking)) {
            String library = gaps.first().obstacle().file().name();
            Finding finding = finding(
                            gaps,
                            gaps.gpus(),
                            gpus -> "loads " + library + ", which cannot serve "
                                    + spelled(
                                            gaps.byTarget(gpus), audit.policy().table()))
                    .withDetail(library)
                    .withParts(List.of(LibraryRole.stem(library)))
                    .fix("build both for the same targets; on these GPUs, calls into the library fail");
            boolean prunedOnPurpose = !duty.gpus().isEmpty()
                    && gaps.gaps().stream().allMatch(gap -> gap.cause().scope() == Cause.Scope.TARGET_IN_TENSILE);
            report.accept(prunedOnPurpose ? finding.withSeverity(Severity.INFO) : finding);
        }
    }

    /** A generic target is named only where it fails on all its GPUs. */
    private static String spelled(SortedMap<GpuTarget, List<GpuTarget>> byTarget, TargetTable table) {
        List<GpuTarget> inPart = new ArrayList<>();
        byTarget.entrySet()
                .removeIf(each -> !each.getValue().contains(each.getKey())
                        && each.getValue().size() < table.gpusOf(each.getKey()).size()
                        && inPart.addAll(each.getValue()));
        return GapGroup.spelled(byTarget)
                + (byTarget.isEmpty() || inPart.isEmpty() ? "" : ", nor ")
                + Words.spaced(new TreeSet<>(inPart));
    }
}
