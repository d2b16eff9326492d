package org.rocmaudit.internal.judge;

import java.util.List;
import org.rocmaudit.internal.facts.CodeForm;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.isa.GpuTarget;

/** What rebuilding a package with the expected targets would add. */
public final class Rebuild {
    private Rebuild() {}

    /** A package without kernels of its own has only its field to renew. A generic target serves its members. */
    public static List<GpuTarget> lacking(Audit audit) {
        List<DeviceCode> has = audit.builtCode();
        if (audit.kernelSource() != KernelSource.OWN) {
            boolean pointless = audit.subject().isComplete() && audit.kernelSource() == KernelSource.NONE;
            has = pointless
                    ? List.of()
                    : audit.declared().stream()
                            .map(target -> DeviceCode.opaque(target, CodeForm.NATIVE, 0))
                            .toList();
        }
        List<DeviceCode> code = has;
        return audit.policy().expected().stream()
                .filter(target -> !code.isEmpty() && !Selection.serves(code, target.inDefaultMode(), audit.table()))
                .toList();
    }
}
