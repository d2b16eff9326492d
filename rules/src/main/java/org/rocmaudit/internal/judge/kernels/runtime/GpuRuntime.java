package org.rocmaudit.internal.judge.kernels.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.BundleLayout;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.target.Feature;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/** The HIP, ROCr and comgr of one process: which GPUs they accept, and which entry of a bundle they load. */
public final class GpuRuntime {
    private final RuntimeComponent hip;
    private final RuntimeComponent rocr;
    private final boolean comgrLacksSpirv;
    private final boolean spirvIsForced;
    private final TargetTable table;
    private @Nullable GpuRuntime otherwiseForced;

    /**
     * What becomes of one bundle. With neither, it has nothing for the GPU.
     *
     * @param refusal why code that a runtime could use is not loaded by this one
     */
    public record Pick(@Nullable DeviceCode code, @Nullable String refusal) {
        private static final Pick NOTHING = new Pick(null, null);

        private static Pick refused(RuntimeComponent part, String what) {
            return new Pick(null, part.title() + " " + what);
        }
    }

    GpuRuntime(
            RuntimeComponent hip,
            RuntimeComponent rocr,
            boolean comgrLacksSpirv,
            boolean spirvIsForced,
            TargetTable table) {
        this.spirvIsForced = spirvIsForced;
        this.hip = hip;
        this.rocr = rocr;
        this.comgrLacksSpirv = comgrLacksSpirv;
        this.table = table;
    }

    /** The same runtime in another environment. */
    public GpuRuntime forcingSpirv(boolean forced) {
        if (forced == spirvIsForced) {
            return this;
        }
        if (otherwiseForced == null) {
            otherwiseForced = new GpuRuntime(hip, rocr, comgrLacksSpirv, forced, table);
        }
        return otherwiseForced;
    }

    public RuntimeComponent hip() {
        return hip;
    }

    /** Whether its limits are more than a guess at the newest release. */
    public boolean isKnown() {
        return hip.basis() != RuntimeComponent.Basis.NEWEST
                || rocr.basis() != RuntimeComponent.Basis.NEWEST
                || comgrLacksSpirv;
    }

    public String describe() {
        return hip.title() + (rocr.version() == null ? "" : ", " + rocr.title());
    }

    /** The parts that will not have this GPU at all, HIP first. */
    public Stream<RuntimeComponent> refusing(GpuTarget gpu) {
        return gpu.isGeneric() || gpu.isAmdSpirv()
                ? Stream.empty()
                : Stream.of(hip, rocr).filter(part -> !part.release().accepts(gpu.processor()));
    }

    public boolean runsSibling(String code, String gpu) {
        return hip.release().runsSibling(code, gpu)
                && (rocr.file() == null || rocr.release().runsSibling(code, gpu));
    }

    public Pick pick(CodeGroup group, GpuTarget gpu) {
        DeviceCode fitting = Selection.standIn(group.entries(), gpu, table).orElse(null);
        DeviceCode sibling = hip.release().hasSiblings() ? sibling(group, gpu) : null;
        if (fitting == null && sibling == null) {
            return Pick.NOTHING;
        }
        BundleLayout layout = group.layout();
        String format = layout != null ? layout.format() : group.packing() == Packing.KPACK ? "kpack" : null;
        if (format != null && !hip.release().reads(format)) {
            return Pick.refused(
                    hip, "cannot read " + (layout == null ? "kpack archives" : "compressed bundles (" + format + ")"));
        }
        if (layout != null
                && layout.isPlain()
                && layout.tableEnd() > hip.release().tableLimit()
                && !parsesItself(group)) {
            return Pick.refused(
                    hip,
                    "cannot read a bundle whose entry table passes "
                            + hip.release().tableLimit() + " bytes");
        }
        if (spirvIsForced
                && layout != null
                && !parsesItself(group)
                && hip.release().obeysForcedSpirv(layout.isPlain())) {
            return group.entries().stream()
                    .filter(code -> code.target().isAmdSpirv())
                    .findFirst()
                    .map(code -> isFound(code, group, gpu) ? loaded(code) : passedOver(code, group, gpu))
                    .orElse(Pick.refused(hip, "ignores all but SPIR-V under " + GpuEnvironment.FORCE_SPIRV));
        }
        DeviceCode chosen = choose(group, gpu, fitting, sibling);
        return chosen == null ? passedOver(requireNonNullElse(fitting, sibling), group, gpu) : loaded(chosen);
    }

    /** Whether HIP looks for an entry under the id that it has. */
    public boolean findsId(DeviceCode code, CodeGroup group) {
        BundleLayout layout = group.layout();
        String id = layout == null ? BundleLayout.USUAL_ID : layout.idBefore(code.target());
        if (layout == null || id.equals(BundleLayout.USUAL_ID) || hip.release().findsAnyId()) {
            return true;
        }
        // Under the old kinds, its own parser reads the target from the code object.
        boolean ownParser = parsesItself(group) || hip.release().findsOldKindsOfId();
        String ofPlain = ownParser ? "(hip|hcc)-.*" : "(hip|hcc)-amdgcn-amd-amdhsa--";
        return id.matches(layout.isPlain() ? ofPlain : "(hip|hipv4|openmp)-amdgcn-amd-amdhsa-(unknown)?-");
    }

    private boolean parsesItself(CodeGroup group) {
        BundleLayout layout = group.layout();
        return layout != null
                && layout.isPlain()
                && hip.release()
                        .parsesItself(() -> group.entries().stream()
                                .anyMatch(code -> code.target().isGeneric()));
    }

    /** Of several siblings, code for the GPU's very modes wins, and then the first. */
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
        boolean firstFit = parsesItself(group);
        if (fitting != null && !firstFit && sibling == null && isFound(fitting, group, gpu)) {
            return fitting;
        }
        List<DeviceCode> found = group.entries().stream()
                .filter(code -> isFound(code, group, gpu))
                .toList();
        return found.stream()
                .filter(code -> firstFit && !code.target().isAmdSpirv() && Selection.serves(List.of(code), gpu, table))
                .findFirst()
                .or(() -> Selection.standIn(found, gpu, table))
                .orElse(sibling != null && found.contains(sibling) ? sibling : null);
    }

    /** A bare generic object is handed on to ROCr; only in a bundle must HIP pick it. */
    private boolean isFound(DeviceCode code, CodeGroup group, GpuTarget gpu) {
        GpuTarget target = code.target();
        BundleLayout layout = group.layout();
        if (target.isAmdSpirv()) {
            return hip.release().compilesSpirv() && !comgrLacksSpirv;
        }
        if (layout == null) {
            return true;
        }
        if (!findsId(code, group)) {
            return false;
        }
        if (target.isGeneric()) {
            return hip.release().picksGenericFor(gpu.processor());
        }
        return layout.idBefore(target).equals(BundleLayout.USUAL_ID)
                || !parsesItself(group)
                || !hip.release().missesOldLabel(target.processor());
    }

    private Pick passedOver(DeviceCode code, CodeGroup group, GpuTarget gpu) {
        GpuTarget target = code.target();
        if (target.isAmdSpirv()) {
            return comgrLacksSpirv
                    ? new Pick(null, "its comgr was built without SPIR-V")
                    : Pick.refused(hip, "cannot compile SPIR-V");
        }
        if (code.codeObjectVersion() > hip.release().newestCodeObject()) {
            return loaded(code);
        }
        if (!findsId(code, group)) {
            return Pick.refused(
                    hip,
                    "does not find the entry " + requireNonNull(group.layout()).idBefore(target) + target.id());
        }
        return Pick.refused(
                hip,
                target.isGeneric()
                        ? "does not pick " + target.processor() + " for " + gpu.processor()
                        : "does not find " + target.processor() + " under the label of clang's new offload driver");
    }

    private Pick loaded(DeviceCode code) {
        int version = code.codeObjectVersion();
        RuntimeComponent limit = version > hip.release().newestCodeObject() ? hip : rocr;
        return version > limit.release().newestCodeObject()
                ? Pick.refused(limit, "cannot read code object v" + version)
                : new Pick(code, null);
    }
}
