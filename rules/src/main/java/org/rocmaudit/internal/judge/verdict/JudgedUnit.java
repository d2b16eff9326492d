package org.rocmaudit.internal.judge.verdict;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.judge.kernels.KernelImages;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.RuntimeComponent;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Remark;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.EffectiveGpu;
import org.rocmaudit.internal.model.subject.VariableEffect;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Detail;

/** A unit that has its role, and can be asked about any GPU. */
public record JudgedUnit(Unit unit, UnitFacts facts) {
    Verdict on(EffectiveGpu effective, GpuRuntime runtime) {
        GpuTarget gpu = effective.seen();
        Node place = facts.place();
        boolean usesGpu = facts.source() != KernelSource.NONE;
        List<Obstacle> obstacles = new ArrayList<>();
        VariableEffect variable = effective.fault();
        if (usesGpu && variable != null) {
            boolean malformed = variable.kind() == VariableEffect.Kind.OVERRIDE_MALFORMED;
            obstacles.add(new Obstacle(place, malformed ? Cause.OVERRIDE_MALFORMED : Cause.ENVIRONMENT, variable));
        }
        obstacles.addAll(facts.faults());
        List<RuntimeComponent> refusing = runtime.refusing(gpu);
        if (usesGpu && !refusing.isEmpty()) {
            RuntimeComponent part = refusing.get(0);
            Detail detail = new ProcessDetails.UnsupportedGpu(part.title(), gpu.processor());
            obstacles.add(new Obstacle(requireNonNullElse(part.file(), place), Cause.RUNTIME_REFUSES_GPU, detail));
        }

        List<Remark> remarks = new ArrayList<>(0);
        if (facts.source() == KernelSource.INCIDENTAL
                && facts.code().stream().noneMatch(DeviceCode::hasOrShouldHaveKernels)) {
            remarks.add(new Remark(place, Remark.Kind.NO_KERNELS));
        }
        for (Kernels kernels : facts.kernels()) {
            Kernels.Offer offer = kernels.offer(gpu, runtime);
            obstacles.addAll(offer.obstacles());
            remarks.addAll(offer.remarks());
        }
        for (KernelImages images : facts.images()) {
            if (!images.serve(gpu, runtime)) {
                remarks.add(new Remark(images.library(), Remark.Kind.NO_KERNEL_IMAGES));
            }
        }
        DeviceCode chosen =
                facts.own() == null ? null : facts.own().offer(gpu, runtime).chosen();
        return new Verdict(unit, gpu, chosen, obstacles, remarks);
    }
}
