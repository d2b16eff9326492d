package org.rocmaudit.internal.check;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.verdict.KernelSource;
import org.rocmaudit.internal.judge.verdict.Unit;
import org.rocmaudit.internal.text.Words;

/** A precompiled library in the closure that cannot serve a GPU that the binary which loads it was built for. */
final class DependencyLacksTarget extends Rule {
    DependencyLacksTarget() {
        super("dependency-lacks-target", Severity.WARNING);
    }

    @Override
    public boolean dependsOnExpectedTargets() {
        return true;
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Set<Node> own = new HashSet<>(audit.binaries());
        for (Unit unit : audit.units()) {
            if (own.contains(unit.place()) && !unit.libraries().isEmpty()) {
                List<GpuTarget> targets = targetsOf(unit, audit);
                unit.libraries()
                        .forEach(library ->
                                compare(unit, targets, library, audit).ifPresent(report));
            }
        }
    }

    /** A wrapper has no targets of its own, so it answers for the declared and expected ones. */
    private static List<GpuTarget> targetsOf(Unit unit, Audit audit) {
        SortedSet<GpuTarget> targets = new TreeSet<>();
        if (unit.source() instanceof Unit.Own own) {
            targets.addAll(GpuFile.targets(own.kernels().code()));
        } else if (audit.kernelSource() != KernelSource.OWN) {
            targets.addAll(audit.declared());
            targets.addAll(audit.policy().expected());
        }
        return targets.stream()
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .map(target -> target.withProcessor(target.processor()))
                .toList();
    }

    private Optional<Finding> compare(Unit unit, List<GpuTarget> targets, Kernels library, Audit audit) {
        Gaps whole = new Gaps();
        Gaps inPart = new Gaps();
        Gaps all = new Gaps();
        for (GpuTarget target : targets) {
            List<GpuTarget> gpus = audit.table().gpusOf(target);
            List<GpuTarget> failing = gpus.stream()
                    .filter(gpu -> !obstacles(library, audit.table().inDefaultMode(gpu), unit.runtime())
                            .isEmpty())
                    .toList();
            for (GpuTarget gpu : failing) {
                all.add(target, gpu, obstacles(library, audit.table().inDefaultMode(gpu), unit.runtime()));
                (failing.size() == gpus.size() ? whole : inPart).add(target, gpu, List.of());
            }
        }
        Policy policy = audit.policy();
        List<GpuTarget> unexpected = all.gpus().stream()
                .filter(gpu -> policy.expected().isEmpty() || policy.disregards(gpu))
                .toList();
        // The expected GPUs have an error of their own.
        if (unexpected.isEmpty()) {
            return Optional.empty();
        }
        String lacking =
                whole.spelled() + (whole.isEmpty() || inPart.isEmpty() ? "" : ", nor ") + Words.spaced(inPart.gpus());
        Finding finding = finding(unit.place(), "loads " + library.file().name() + ", which cannot serve " + lacking)
                .fix("build both for the same targets; on these GPUs, calls into the library fail");
        boolean prunedOnPurpose = !policy.expected().isEmpty()
                && all.obstacles().stream().allMatch(obstacle -> obstacle.cause() == Obstacle.Cause.SIDECAR_LACKS);
        return Optional.of(prunedOnPurpose ? finding.asInfo() : finding);
    }

    /** A judged library without any of its kernel files has an error of its own too, as has a runtime that is too old. */
    private static List<Obstacle> obstacles(Kernels library, GpuTarget gpu, GpuRuntime runtime) {
        return library.offer(gpu, runtime).obstacles().stream()
                .filter(obstacle -> obstacle.cause() != Obstacle.Cause.SIDECAR_ABSENT
                        || !library.file().origin().judged())
                .filter(obstacle -> !obstacle.cause().isRefusalOfCode())
                .toList();
    }
}
