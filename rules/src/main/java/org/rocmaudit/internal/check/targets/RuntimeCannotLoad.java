package org.rocmaudit.internal.check.targets;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.RuntimeComponent;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Code that the runtime which would load it cannot read on any GPU. */
public final class RuntimeCannotLoad extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        // A system answers for the packages installed in it.
        if (audit.subject().kind() == SubjectKind.INSTALLED_PACKAGE) {
            return;
        }
        Map<List<Object>, Optional<String>> refusals = new HashMap<>();
        for (UnitFacts unit : audit.units().all()) {
            unit.faults().stream()
                    .filter(fault -> fault.cause() == Obstacle.Cause.RUNTIME_INCOMPLETE)
                    .forEach(fault ->
                            report.accept(finding(unit.place(), fault.detail()).fix("ship comgr where HIP finds it")));
            for (Kernels kernels : unit.runtime().isKnown() ? unit.kernels() : List.<Kernels>of()) {
                boolean judged = kernels.file().origin().judged();
                String library = judged ? "" : kernels.file().name();
                String reason = refusals.computeIfAbsent(
                                List.of(kernels, unit.runtime()), key -> refusal(kernels, unit, audit))
                        .orElse(null);
                if (reason != null) {
                    Finding finding = judged
                            ? finding(kernels.file(), reason)
                            : finding(unit.place(), "loads " + library + ", and " + reason);
                    report.accept(finding.withDetail(library)
                            .with("runtime", unit.runtime().describe())
                            .fix("use the runtime of the release that built it, or build code that this one reads"));
                }
            }
        }
    }

    /** Empty unless the runtime is what stops it on every GPU that it has code for. */
    private static Optional<String> refusal(Kernels kernels, UnitFacts unit, Audit audit) {
        // What is opened only on the GPU that it is for, if at all, may be for another runtime too.
        if (kernels.equals(unit.own())
                && (unit.role() instanceof Role.OneOf || unit.isForeign() || unit.source() != KernelSource.OWN)) {
            return Optional.empty();
        }
        GpuRuntime runtime = unit.runtime();
        List<String> ofCode = new ArrayList<>();
        List<String> ofGpu = new ArrayList<>();
        for (GpuTarget gpu : audit.gpus()) {
            List<Obstacle> obstacles = kernels.offer(gpu, runtime).obstacles();
            if (obstacles.stream()
                    .anyMatch(obstacle -> obstacle.cause() == Obstacle.Cause.NO_CODE
                            || obstacle.cause() == Obstacle.Cause.SIDECAR_LACKS)) {
                continue;
            }
            Optional<Obstacle> refused = obstacles.stream()
                    .filter(obstacle -> obstacle.cause().isRefusalOfCode())
                    .findFirst();
            Optional<RuntimeComponent> refusing = runtime.refusing(gpu).findFirst();
            if (refused.isEmpty() && refusing.isEmpty()) {
                return Optional.empty();
            }
            refused.ifPresent(obstacle -> ofCode.add(obstacle.detail()));
            refusing.ifPresent(part -> ofGpu.add(part.title() + " supports none of the GPUs that it was built for"));
        }
        return Stream.concat(ofCode.stream(), ofGpu.stream()).findFirst();
    }
}
