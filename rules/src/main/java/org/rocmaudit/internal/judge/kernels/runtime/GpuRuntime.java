package org.rocmaudit.internal.judge.kernels.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.BundleLayout;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.target.Feature;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.RuntimeRelease;
import org.rocmaudit.internal.model.target.TargetTable;

/** The HIP, ROCr and comgr of one process: which GPUs they accept, and which entry of a bundle they load. */
public final class GpuRuntime {
    private final RuntimeComponent hip;
    private final RuntimeComponent rocr;
    private final boolean comgrLacksSpirv;
    private final boolean spirvIsForced;
    private final TargetTable table;

    /** This runtime with HIP_FORCE_SPIRV_CODEOBJECT the other way. It is kept because caches go by a runtime's identity. */
    private @Nullable GpuRuntime withOtherSetting;

    /**
     * What the runtime does with one bundle. If both parts are null, the bundle has nothing for the GPU.
     *
     * @param code the entry that it loads
     */
    public record Pick(@Nullable DeviceCode code, @Nullable Refusal refusal) {
        private static final Pick NOTHING = new Pick(null, null);

        private static Pick refused(RuntimeComponent part, Refusal.Reason reason, Object what) {
            return new Pick(null, new Refusal(part, reason, what));
        }
    }

    GpuRuntime(
            RuntimeComponent hip,
            RuntimeComponent rocr,
            boolean comgrLacksSpirv,
            boolean spirvIsForced,
            TargetTable table) {
        this.hip = hip;
        this.rocr = rocr;
        this.comgrLacksSpirv = comgrLacksSpirv;
        this.spirvIsForced = spirvIsForced;
        this.table = table;
    }

    /** This runtime in an environment that does, or does not, force SPIR-V. */
    public GpuRuntime forcingSpirv(boolean forced) {
        if (forced == spirvIsForced) {
            return this;
        }
        if (withOtherSetting == null) {
            withOtherSetting = new GpuRuntime(hip, rocr, comgrLacksSpirv, forced, table);
        }
        return withOtherSetting;
    }

    public RuntimeComponent hip() {
        return hip;
    }

    /** False if nothing tells its release, so that it was merely assumed to be the newest. */
    public boolean isKnown() {
        return hip.basis() != RuntimeComponent.Basis.NEWEST
                || rocr.basis() != RuntimeComponent.Basis.NEWEST
                || comgrLacksSpirv;
    }

    public Unit.RuntimeNames names() {
        return new Unit.RuntimeNames(hip.title(), rocr.version() == null ? null : rocr.title());
    }

    /** The parts that do not support this GPU at all, HIP first. */
    public List<RuntimeComponent> refusing(GpuTarget gpu) {
        List<RuntimeComponent> refusing = new ArrayList<>(0);
        if (!gpu.isGeneric() && !gpu.isAmdSpirv()) {
            for (RuntimeComponent part : List.of(hip, rocr)) {
                if (!part.release().accepts(gpu.processor())) {
                    refusing.add(part);
                }
            }
        }
        return refusing;
    }

    /** Debian patches HIP and ROCr to run code for a sibling, such as gfx1030's on gfx1031. Both parts must agree. */
    public boolean runsSibling(String code, String gpu) {
        return hip.release().runsSibling(code, gpu)
                && (rocr.file() == null || rocr.release().runsSibling(code, gpu));
    }

    public Pick pick(CodeGroup group, GpuTarget gpu) {
        DeviceCode fitting =
                Selection.chooseOrMembers(group.entries(), gpu, table).orElse(null);
        DeviceCode sibling = hip.release().hasSiblings() ? sibling(group, gpu) : null;
        if (fitting == null && sibling == null) {
            return Pick.NOTHING;
        }
        Pick unreadable = refuseContainer(group);
        if (unreadable != null) {
            return unreadable;
        }
        BundleLayout layout = group.layout();
        if (spirvIsForced
                && layout != null
                && !usesOwnParser(group)
                && hip.release().obeysForcedSpirv(layout.isPlain())) {
            return pickSpirv(group, gpu);
        }
        DeviceCode chosen = choose(group, gpu, fitting, sibling);
        return chosen == null ? whyNotFound(requireNonNullElse(fitting, sibling), group, gpu) : load(chosen);
    }

    /** Null if HIP can open the bundle or kpack archive. */
    private @Nullable Pick refuseContainer(CodeGroup group) {
        BundleLayout layout = group.layout();
        RuntimeRelease release = hip.release();
        if (layout == null) {
            boolean refused = group.packing() == Packing.KPACK && !release.reads("kpack");
            return refused ? Pick.refused(hip, Refusal.Reason.KPACK, "") : null;
        }
        if (!release.reads(layout.format())) {
            return Pick.refused(hip, Refusal.Reason.COMPRESSED_BUNDLE, layout.format());
        }
        if (layout.isPlain() && layout.tableEnd() > release.tableLimit() && !usesOwnParser(group)) {
            return Pick.refused(hip, Refusal.Reason.LONG_ENTRY_TABLE, release.tableLimit());
        }
        return null;
    }

    private Pick pickSpirv(CodeGroup group, GpuTarget gpu) {
        for (DeviceCode code : group.entries()) {
            if (code.target().isAmdSpirv()) {
                return isFound(code, group, gpu) ? load(code) : whyNotFound(code, group, gpu);
            }
        }
        return Pick.refused(hip, Refusal.Reason.SPIRV_IS_FORCED, "");
    }

    /** Whether the entry's id in the bundle, such as hipv4-amdgcn-amd-amdhsa--gfx90a, is one that HIP looks for. */
    public boolean findsId(DeviceCode code, CodeGroup group) {
        BundleLayout layout = group.layout();
        String id = layout == null ? BundleLayout.USUAL_ID : layout.idBefore(code.target());
        if (layout == null || id.equals(BundleLayout.USUAL_ID) || hip.release().findsAnyId()) {
            return true;
        }
        if (!layout.isPlain()) {
            return id.matches("(hip|hipv4|openmp)-amdgcn-amd-amdhsa-(unknown)?-");
        }
        // For the old kinds "hip" and "hcc", HIP's own parser reads the target from the code object and not from the
        // id.
        boolean ignoresTriple = usesOwnParser(group) || hip.release().findsOldKindsOfId();
        return id.matches(ignoresTriple ? "(hip|hcc)-.*" : "(hip|hcc)-amdgcn-amd-amdhsa--");
    }

    /** Whether HIP parses this bundle itself, and does not hand it to comgr. */
    private boolean usesOwnParser(CodeGroup group) {
        BundleLayout layout = group.layout();
        return layout != null
                && layout.isPlain()
                && hip.release()
                        .parsesItself(() -> group.entries().stream()
                                .anyMatch(code -> code.target().isGeneric()));
    }

    /** Of several siblings, one that HIP finds wins, then one built for the GPU's xnack mode, then the first. */
    private @Nullable DeviceCode sibling(CodeGroup group, GpuTarget gpu) {
        return group.entries().stream()
                .filter(code -> runsSibling(code.target().processor(), gpu.processor())
                        && code.target().featuresFit(gpu))
                .min(Comparator.comparing((DeviceCode code) -> !isFound(code, group, gpu))
                        .thenComparing(code -> code.target().xnack() == Feature.ANY))
                .orElse(null);
    }

    private @Nullable DeviceCode choose(
            CodeGroup group, GpuTarget gpu, @Nullable DeviceCode fitting, @Nullable DeviceCode sibling) {
        // HIP's own parser takes the first entry that fits, where comgr takes the best.
        boolean takesFirstFit = usesOwnParser(group);
        if (fitting != null && !takesFirstFit && sibling == null && isFound(fitting, group, gpu)) {
            return fitting;
        }
        List<DeviceCode> found = group.entries().stream()
                .filter(code -> isFound(code, group, gpu))
                .toList();
        if (takesFirstFit) {
            for (DeviceCode code : found) {
                if (!code.target().isAmdSpirv() && Selection.serves(List.of(code), gpu, table)) {
                    return code;
                }
            }
        }
        return Selection.chooseOrMembers(found, gpu, table)
                .orElse(sibling != null && found.contains(sibling) ? sibling : null);
    }

    private boolean isFound(DeviceCode code, CodeGroup group, GpuTarget gpu) {
        GpuTarget target = code.target();
        BundleLayout layout = group.layout();
        if (target.isAmdSpirv()) {
            return hip.release().compilesSpirv() && !comgrLacksSpirv;
        }
        if (layout == null) {
            // HIP hands a bare code object on to ROCr, even a generic one. It picks only in a bundle.
            return true;
        }
        if (!findsId(code, group)) {
            return false;
        }
        if (target.isGeneric()) {
            return hip.release().picksGenericFor(gpu.processor());
        }
        return layout.idBefore(target).equals(BundleLayout.USUAL_ID)
                || !usesOwnParser(group)
                || !hip.release().missesOldLabel(target.processor());
    }

    private Pick whyNotFound(DeviceCode code, CodeGroup group, GpuTarget gpu) {
        GpuTarget target = code.target();
        if (target.isAmdSpirv()) {
            return Pick.refused(hip, comgrLacksSpirv ? Refusal.Reason.COMGR_WITHOUT_SPIRV : Refusal.Reason.SPIRV, "");
        }
        if (code.codeObjectVersion() > hip.release().newestCodeObject()) {
            return Pick.refused(hip, Refusal.Reason.NEW_CODE_OBJECT_VERSION, code.codeObjectVersion());
        }
        if (!findsId(code, group)) {
            return Pick.refused(
                    hip, Refusal.Reason.ENTRY_ID, requireNonNull(group.layout()).idBefore(target) + target.id());
        }
        if (target.isGeneric()) {
            return new Pick(
                    null, new Refusal(hip.title(), Refusal.Reason.GENERIC_TARGET, target.processor(), gpu.processor()));
        }
        return Pick.refused(hip, Refusal.Reason.NEW_DRIVER_LABEL, target.processor());
    }

    /** Both HIP and ROCr must know the code object's version. */
    private Pick load(DeviceCode code) {
        int version = code.codeObjectVersion();
        if (version > hip.release().newestCodeObject()) {
            return Pick.refused(hip, Refusal.Reason.NEW_CODE_OBJECT_VERSION, version);
        }
        if (version > rocr.release().newestCodeObject()) {
            return Pick.refused(rocr, Refusal.Reason.NEW_CODE_OBJECT_VERSION, version);
        }
        return new Pick(code, null);
    }
}
