package org.rocmaudit.internal.judge.gaps;

import java.util.List;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;

/** What rebuilding a package with the expected targets would add. */
public final class Rebuild {
    private Rebuild() {}

    public static List<GpuTarget> lacking(Audit audit) {
        return audit.requiredGpus().gpus().stream()
                .filter(target ->
                        audit.kernelSource() == KernelSource.OWN ? hasGap(audit, target) : isUndeclared(audit, target))
                .toList();
    }

    private static boolean hasGap(Audit audit, GpuTarget target) {
        if (!target.isAmd()) {
            return !Selection.serves(audit.builtCode(), target, audit.table());
        }
        return audit.table().gpusOf(target).stream()
                .anyMatch(gpu -> audit.asSeen(gpu).hasOwn(Obstacle.Cause::isGap));
    }

    /** A package without kernels of its own has only its field to renew. */
    private static boolean isUndeclared(Audit audit, GpuTarget target) {
        List<DeviceCode> declared = audit.declared().stream()
                .map(each -> DeviceCode.opaque(each, CodeForm.NATIVE, 0))
                .toList();
        boolean pointless = audit.isComplete() && audit.kernelSource() == KernelSource.NONE;
        return !pointless
                && !declared.isEmpty()
                && !Selection.serves(declared, audit.table().inDefaultMode(target), audit.table());
    }
}
