package org.rocmaudit.internal.check.targets;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

/** A precompiled library in the closure that cannot run on a GPU that the binary which loads it was built for. */
public final class DependencyLacksTarget extends Rule implements Rule.ReadsExpectedTargets {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        RequiredGpus required = audit.gaps().requiredGpus();
        TargetTable table = audit.policy().table();
        // expected-target-missing reports the GPUs that are required.
        Stream<Gap> lacking = audit.gaps().of(RequirementSource.CALLER).stream()
                .filter(gap -> required.gpus().isEmpty() || required.disregards(gap.gpu(), table))
                .filter(gap -> !hasRuleOfItsOwn(gap));
        for (GapGroup gaps : GapGroup.among(lacking)) {
            String library = gaps.first().obstacle().file().name();
            Finding finding = finding(
                            gaps,
                            gaps.gpus(),
                            gpus -> "loads " + library + ", which cannot run on " + spelled(gaps.byTarget(gpus), table))
                    .withDetail(library)
                    .withParts(List.of(LibraryRole.stem(library)))
                    .fix("build both for the same targets; on these GPUs, calls into the library fail");
            boolean prunedOnPurpose = !required.gpus().isEmpty()
                    && gaps.gaps().stream().allMatch(gap -> gap.cause().scope() == Cause.Scope.TARGET_IN_TENSILE);
            report.accept(prunedOnPurpose ? finding.withSeverity(Severity.INFO) : finding);
        }
    }

    /** Other rules report code that the runtime refuses, and an input's own library without its kernel files. */
    private static boolean hasRuleOfItsOwn(Gap gap) {
        return gap.cause().scope() == Cause.Scope.REFUSED_CODE
                || (gap.cause() == Cause.SIDECAR_ABSENT
                        && gap.obstacle().file().origin().judged());
    }

    /** A generic target is named only where it fails on all its GPUs. */
    private static String spelled(SortedMap<GpuTarget, List<GpuTarget>> byTarget, TargetTable table) {
        Map<GpuTarget, List<GpuTarget>> whole = new LinkedHashMap<>();
        Set<GpuTarget> singleGpus = new TreeSet<>();
        byTarget.forEach((target, gpus) -> {
            if (gpus.contains(target) || gpus.size() >= table.gpusOf(target).size()) {
                whole.put(target, gpus);
            } else {
                singleGpus.addAll(gpus);
            }
        });
        String separator = whole.isEmpty() || singleGpus.isEmpty() ? "" : ", nor ";
        return GapGroup.spelled(whole) + separator + Words.spaced(singleGpus);
    }
}
