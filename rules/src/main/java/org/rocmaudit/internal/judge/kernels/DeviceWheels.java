package org.rocmaudit.internal.judge.kernels;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * Names the wheel that has a library's kernels for a GPU. TheRock ships host code and each GPU's kernels in separate
 * wheels, and an extra of the main package selects the latter.
 */
public final class DeviceWheels {
    private static final String ROCM = "_rocm_sdk_libraries";
    private static final Set<String> SPLIT_PACKAGES = Set.of("torch", "torchvision");

    private DeviceWheels() {}

    /** Empty unless a device wheel would remove the obstacle. */
    public static Optional<String> remedy(Obstacle obstacle, List<GpuTarget> gpus) {
        Node file = obstacle.file();
        boolean lacksKernels = obstacle.cause().concernsKernels() || obstacle.cause() == Cause.KERNELS_NOT_SUPPLIED;
        boolean usesKernelFiles = file.facts().kpack() != null || KernelFiles.usesTensile(file);
        return lacksKernels && usesKernelFiles ? remedy(file, gpus) : Optional.empty();
    }

    /** Empty if the library is not from such a wheel, or the GPUs' wheels are installed. No GPUs stand for any. */
    public static Optional<String> remedy(Node library, List<GpuTarget> gpus) {
        Node top = library.parent().name().equals("lib") ? library.parent().parent() : library.parent();
        boolean isRocm = top.name().equals(ROCM);
        if (!isRocm && !(SPLIT_PACKAGES.contains(top.name()) && library.facts().kpack() != null)) {
            return Optional.empty();
        }
        String distribution = isRocm ? "rocm_sdk_device_" : "amd_" + top.name() + "_device_";
        String extras = (gpus.isEmpty() ? Stream.of("gfxN") : gpus.stream().map(GpuTarget::processor))
                .distinct()
                .filter(processor -> top.parent().children().stream()
                        .noneMatch(installed -> installed.name().startsWith(distribution + processor + "-")))
                .map(processor -> "device-" + processor)
                .collect(Collectors.joining(","));
        String requirement = (isRocm ? "rocm[libraries," : top.name() + "[") + extras + "]";
        return extras.isEmpty() ? Optional.empty() : Optional.of("install the device wheel with '" + requirement + "'");
    }
}
