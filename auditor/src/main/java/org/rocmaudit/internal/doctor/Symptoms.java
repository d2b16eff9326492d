package org.rocmaudit.internal.doctor;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.application.Variants;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.verdict.ProcessDetails;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.subject.VariableEffect;

/** The messages by which a user meets each cause. Each is spelled as in the source that prints it, with ... for what varies. */
final class Symptoms {
    /** hip_error.cpp of ROCm's clr. PyTorch's is in c10/cuda/CUDAFunctions.cpp, where older builds have HIP for CUDA. */
    static final List<String> NO_DEVICE =
            List.of("no ROCm-capable device is detected", "No HIP GPUs are available", "No CUDA GPUs are available");

    /** hip_error.cpp and hip_code_object.cpp of clr. Which one comes depends on HIP's release. */
    private static final List<String> NO_CODE =
            List.of("invalid device function", "hipErrorNoBinaryForGpu", "device kernel image is invalid");

    /** tensile_host.cpp of rocBLAS. hipBLASLt's has rocblaslt in place of rocBLAS. */
    private static final String NO_TENSILE_FILE = " error: Cannot read ...TensileLibrary";

    private static final String NO_LIBRARY = "cannot open shared object file";

    /** common/arg.cpp of llama.cpp. */
    private static final String GGML_WITHOUT_GPU = "no usable GPU found";

    private Symptoms() {}

    /** rocminfo.cc has the first of each. */
    static List<String> of(DeviceAccess.State state) {
        return switch (state) {
            case NO_PERMISSION -> withNoDevice("Unable to open /dev/kfd read-write: Permission denied");
            case NO_DRIVER -> withNoDevice("ROCk module is NOT loaded, possibly no GPU devices");
            case NO_GPU, NOT_IN_CONTAINER -> NO_DEVICE;
            default -> List.of();
        };
    }

    private static List<String> withNoDevice(String message) {
        return Stream.concat(Stream.of(message), NO_DEVICE.stream()).toList();
    }

    static List<String> of(Obstacle obstacle) {
        Cause cause = obstacle.cause();
        if (cause.scope() == Cause.Scope.TARGET_IN_TENSILE
                || (cause == Cause.SIDECAR_ABSENT && obstacle.file().facts().kpack() == null)) {
            return List.of(
                    (obstacle.file().name().startsWith("librocblas") ? "rocBLAS" : "rocblaslt") + NO_TENSILE_FILE);
        }
        if (cause.concernsKernels() || cause.scope() == Cause.Scope.REFUSED_CODE) {
            return NO_CODE;
        }
        if (obstacle.detail() instanceof FrameworkBuild framework) {
            return ofFramework(framework);
        }
        if (obstacle.detail() instanceof VariableEffect effect) {
            return ofVariable(effect);
        }
        if (obstacle.detail() instanceof Variants.Absent
                && obstacle.file().name().startsWith("libbitsandbytes")) {
            // cextension.py of bitsandbytes.
            return List.of("Configured ROCm binary not found at");
        }
        if (cause == Cause.RUNTIME_INCOMPLETE || cause.scope() == Cause.Scope.UNSUPPORTED_GPU) {
            return NO_DEVICE;
        }
        if (cause == Cause.STALE_LD_CACHE) {
            return List.of(NO_LIBRARY);
        }
        List<String> ofLoader =
                loadFaultOf(obstacle).flatMap(Symptoms::ofLoader).stream().toList();
        // ggml-backend-reg.cpp of ggml passes over a backend that does not load, without a word.
        return obstacle.file().name().startsWith("libggml-hip")
                ? Stream.concat(Stream.of(GGML_WITHOUT_GPU), ofLoader.stream()).toList()
                : ofLoader;
    }

    /** topology.c of libhsakmt, and hsa.cpp and runtime.cpp of ROCr. */
    private static List<String> ofVariable(VariableEffect effect) {
        return switch (effect.kind()) {
            case OVERRIDE_MALFORMED -> withNoDevice("HSA_OVERRIDE_GFX_VERSION ... is invalid");
            case OVERRIDE_INCOMPATIBLE ->
                List.of(
                        "invalid device function",
                        "HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION",
                        "Memory access fault by GPU node");
            default -> NO_DEVICE;
        };
    }

    static Optional<LoadFault> loadFaultOf(Obstacle obstacle) {
        return obstacle.detail() instanceof ProcessDetails.DoesNotLoad detail
                ? Optional.of(detail.faults().get(0))
                : Optional.empty();
    }

    /** dl-load.c, dl-version.c and dl-lookup.c of glibc. */
    private static Optional<String> ofLoader(LoadFault fault) {
        if (fault instanceof LoadFault.LibraryMissing missing) {
            return Optional.of(missing.name() + ": " + NO_LIBRARY);
        }
        if (fault instanceof LoadFault.VersionsMissing missing) {
            return Optional.of("version `" + missing.versions().get(0) + "' not found");
        }
        return fault instanceof LoadFault.SymbolsUndefined undefined
                ? Optional.of("undefined symbol: " + undefined.symbols().get(0).name())
                : Optional.empty();
    }

    /** torch/cuda/__init__.py and c10/cuda/CUDAFunctions.cpp of PyTorch. */
    private static List<String> ofFramework(FrameworkBuild framework) {
        return switch (framework.name()) {
            case "torch" ->
                List.of(
                        framework.vendor() == FrameworkBuild.Vendor.NVIDIA
                                ? "Found no NVIDIA driver on your system"
                                : "Torch not compiled with CUDA enabled");
            case "ggml" -> List.of(GGML_WITHOUT_GPU);
            default -> List.of();
        };
    }
}
