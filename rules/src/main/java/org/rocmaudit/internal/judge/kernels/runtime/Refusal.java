package org.rocmaudit.internal.judge.kernels.runtime;

import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.text.Detail;

/**
 * Why a runtime does not load code that would fit the GPU.
 *
 * @param runtime the part that refuses, such as "HIP 5.7.1"
 * @param what the format, size, entry id, target or version that it refuses; empty where the reason says it all
 * @param gpu the processor, where the refusal depends on it
 */
public record Refusal(String runtime, Reason reason, String what, String gpu) implements Detail {
    /** The limits that releases of HIP, ROCr and comgr have. */
    public enum Reason {
        KPACK,
        COMPRESSED_BUNDLE,
        LONG_ENTRY_TABLE,
        NEW_CODE_OBJECT_VERSION,
        SPIRV_IS_FORCED,
        SPIRV,
        COMGR_WITHOUT_SPIRV,
        ENTRY_ID,
        NEW_DRIVER_LABEL,
        GENERIC_TARGET
    }

    Refusal(RuntimeComponent part, Reason reason, Object what) {
        this(part.title(), reason, what.toString(), "");
    }

    @Override
    public String describe() {
        return switch (reason) {
            case KPACK -> runtime + " cannot read kpack archives";
            case COMPRESSED_BUNDLE -> runtime + " cannot read compressed bundles (" + what + ")";
            case LONG_ENTRY_TABLE -> runtime + " cannot read a bundle whose entry table passes " + what + " bytes";
            case NEW_CODE_OBJECT_VERSION -> runtime + " cannot read code object v" + what;
            case SPIRV_IS_FORCED -> runtime + " ignores all but SPIR-V under " + GpuEnvironment.FORCE_SPIRV;
            case SPIRV -> runtime + " cannot compile SPIR-V";
            case COMGR_WITHOUT_SPIRV -> "its comgr was built without SPIR-V";
            case ENTRY_ID -> runtime + " does not recognise the bundle label " + what;
            case NEW_DRIVER_LABEL ->
                runtime + " does not find " + what + " under the label of clang's new offload driver";
            case GENERIC_TARGET -> runtime + " does not pick " + what + " for " + gpu;
        };
    }
}
