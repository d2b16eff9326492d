package org.rocmaudit.internal.judge.gaps;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.RuntimeComponent;
import org.rocmaudit.internal.judge.verdict.JudgedUnit;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Detail;

/**
 * GPU code that the runtime in its process loads on no GPU at all.
 *
 * @param binary the unit whose process has that runtime
 * @param obstacle its file has the code, or is the HIP or hipRTC that cannot open comgr
 */
public record UnloadableCode(Node binary, Obstacle obstacle, Unit.RuntimeNames runtime) {
    private record NoSupportedGpu(String runtime) implements Detail {
        @Override
        public String describe() {
            return runtime + " supports none of the GPUs that it was built for";
        }
    }

    static List<UnloadableCode> among(List<JudgedUnit> units, List<GpuTarget> gpus) {
        List<UnloadableCode> found = new ArrayList<>();
        Map<GpuRuntime, Map<Kernels, Optional<Obstacle>>> refusals = new HashMap<>();
        for (JudgedUnit each : units) {
            UnitFacts unit = each.facts();
            GpuRuntime runtime = unit.runtime();
            for (Obstacle fault : unit.faults()) {
                if (fault.cause() == Cause.RUNTIME_INCOMPLETE) {
                    found.add(new UnloadableCode(unit.place(), fault, runtime.names()));
                }
            }
            if (!runtime.isKnown()) {
                continue;
            }
            for (Kernels kernels : mayBeForAnotherRuntime(each) ? unit.libraries() : unit.kernels()) {
                refusals.computeIfAbsent(runtime, key -> new HashMap<>())
                        .computeIfAbsent(kernels, key -> refusalOnEveryGpu(kernels, runtime, gpus))
                        .ifPresent(refusal -> found.add(new UnloadableCode(unit.place(), refusal, runtime.names())));
            }
        }
        return found;
    }

    /** An alternative such as k_gfx1201.hsaco is opened only on its own GPU, where the runtime may be a newer one. */
    private static boolean mayBeForAnotherRuntime(JudgedUnit each) {
        return each.unit().role() instanceof Role.OneOf
                || each.facts().isForeign()
                || each.unit().source() != KernelSource.OWN;
    }

    /** Empty if the runtime accepts any GPU that the file has code for, and loads that code. */
    private static Optional<Obstacle> refusalOnEveryGpu(Kernels kernels, GpuRuntime runtime, List<GpuTarget> gpus) {
        Obstacle ofCode = null;
        Obstacle ofGpu = null;
        for (GpuTarget gpu : gpus) {
            List<Obstacle> obstacles = kernels.offer(gpu, runtime).obstacles();
            if (obstacles.stream()
                    .anyMatch(each ->
                            each.cause().isMissingTarget() && each.cause().answer() == Answer.NO)) {
                continue;
            }
            Obstacle refused = obstacles.stream()
                    .filter(each -> each.cause().scope() == Cause.Scope.REFUSED_CODE)
                    .findFirst()
                    .orElse(null);
            List<RuntimeComponent> refusing = runtime.refusing(gpu);
            if (refused == null && refusing.isEmpty()) {
                return Optional.empty();
            }
            if (ofCode == null) {
                ofCode = refused;
            }
            if (ofGpu == null && !refusing.isEmpty()) {
                ofGpu = new Obstacle(
                        kernels.file(),
                        Cause.RUNTIME_REFUSES_GPU,
                        new NoSupportedGpu(refusing.get(0).title()));
            }
        }
        return Optional.ofNullable(ofCode != null ? ofCode : ofGpu);
    }
}
