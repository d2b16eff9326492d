package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.facts.CodeForm;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.text.Words;

/** Whether a file's own code serves a GPU, its dependencies aside. */
public final class OwnSupport {
    private OwnSupport() {}

    /** Every group with kernels must serve the device, and so must the library's Tensile directory. */
    public static Verdict ofBinary(GpuFile file, GpuTarget device, Audit audit) {
        Verdict answer = ofGroups(file.path(), file.kernelGroups(), device, audit.table());
        TensileDirectory tensile = audit.system().tensile(file.node()).orElse(null);
        if (answer.verdict() != Outcome.NO && tensile != null && !tensile.serves(device, audit.table())) {
            return new Verdict(
                    file.path(),
                    Outcome.NO,
                    "its Tensile directory " + tensile.path() + " lacks " + device.processor());
        }
        return answer;
    }

    /** Code that is loaded on demand needs only one fitting object. */
    static Verdict ofAlternatives(String path, List<DeviceCode> code, GpuTarget device, TargetTable table) {
        return ofGroups(path, List.of(new CodeGroup(Packing.CODE_OBJECT, code)), device, table);
    }

    private static Verdict ofGroups(String path, List<CodeGroup> groups, GpuTarget device, TargetTable table) {
        List<String> failing = new ArrayList<>();
        Verdict worst = null;
        for (int i = 0; i < groups.size(); i++) {
            CodeGroup group = groups.get(i);
            DeviceCode chosen = Selection.choose(group.entries(), device, table).orElse(null);
            if (chosen == null || chosen.damage() != null) {
                failing.add(group.member().isEmpty() ? "#" + (i + 1) : group.member());
                continue;
            }
            Verdict answer = describe(path, chosen);
            if (worst == null || answer.verdict().isWorseThan(worst.verdict())) {
                worst = answer;
            }
        }
        if (worst == null) {
            List<DeviceCode> all = GpuFile.entries(groups.stream());
            String reason = Selection.choose(all, device, table).isPresent()
                    ? "its code for " + device.processor() + " is damaged"
                    : "built for " + Words.spaced(GpuFile.targets(all));
            return new Verdict(path, Outcome.NO, reason);
        }
        if (failing.isEmpty()) {
            return worst;
        }
        String reason =
                failing.size() + " of " + groups.size() + " bundles with kernels fail: " + Words.firstFew(failing);
        return new Verdict(path, Outcome.PARTIAL, reason);
    }

    private static Verdict describe(String path, DeviceCode code) {
        GpuTarget target = code.target();
        if (code.form() == CodeForm.BITCODE) {
            return new Verdict(path, Outcome.UNLINKED, "bitcode for " + target + ", not yet linked");
        }
        if (target.isAmdSpirv()) {
            return new Verdict(path, Outcome.SPIRV, "through SPIR-V (amdgcnspirv)");
        }
        if (target.isGeneric()) {
            return new Verdict(
                    path, Outcome.GENERIC, "through " + target.id() + ", version " + target.genericVersion());
        }
        return new Verdict(path, Outcome.NATIVE, "native code for " + target);
    }
}
