package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.verdict.Verdict;
import org.rocmaudit.internal.place.GpuEnvironment;

/** An image whose HSA_OVERRIDE_GFX_VERSION names a target that its binaries lack. */
final class GfxOverrideUnserved extends Rule {
    GfxOverrideUnserved() {
        super("gfx-override-unserved", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().kind() != SubjectKind.IMAGE) {
            return;
        }
        for (GpuEnvironment.GfxOverride override : audit.system().environment().overrides()) {
            GpuTarget target = override.target();
            for (Verdict verdict :
                    target == null ? List.<Verdict>of() : audit.asSeen(target).verdicts()) {
                if (verdict.obstacles().stream()
                        .map(Obstacle::cause)
                        .anyMatch(cause -> cause.isGap() || cause == Obstacle.Cause.RUNTIME_REFUSES_GPU)) {
                    report.accept(finding(
                                    verdict.place(),
                                    override + " maps GPUs onto " + target + ", which this cannot serve")
                            .fix("drop the variable, or set it to a target that the image was built for"));
                }
            }
        }
    }
}
