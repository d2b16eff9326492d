package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.isa.Feature;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.PerTargetNames;
import org.rocmaudit.internal.text.Words;

/** A processor with code only for the xnack mode that it is not in by default. */
final class FeatureOneSided extends AbsenceRule {
    private static final String FIX = "build the other mode as well, or name the processor without a feature";

    FeatureOneSided() {
        super("feature-one-sided", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.gpuFiles()) {
            List<DeviceCode> own = file.builtCode();
            // A loose object's other half is another file.
            List<DeviceCode> available =
                    file.isHostBinary() && PerTargetNames.family(file).isEmpty() ? own : audit.builtCode();
            for (Feature side : List.of(Feature.ON, Feature.OFF)) {
                List<String> oneSided = GpuFile.targets(own).stream()
                        .filter(target -> target.xnack() == side)
                        .map(GpuTarget::processor)
                        .distinct()
                        .filter(name -> !Selection.serves(
                                available, audit.table().inDefaultMode(GpuTarget.of(name)), audit.table()))
                        .toList();
                if (!oneSided.isEmpty()) {
                    String mode = side == Feature.ON ? "xnack+" : "xnack-";
                    report.accept(finding(
                                    file.node(),
                                    Words.spaced(oneSided) + " has only " + mode
                                            + " code, so the default mode has none")
                            .fix(FIX));
                }
            }
        }
    }
}
