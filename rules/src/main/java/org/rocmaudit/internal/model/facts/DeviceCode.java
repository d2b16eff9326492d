package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * GPU code for one target, such as one entry of a bundle.
 *
 * @param kernels the number of kernels, or {@link #UNKNOWN}
 * @param wrongLabel the target that its container claims, where the code itself is for another
 * @param damage why ROCr could not load it
 * @param stored the bytes that it takes in its file, which are fewer than {@code size} if it is compressed
 */
public record DeviceCode(
        GpuTarget target,
        CodeForm form,
        int codeObjectVersion,
        int kernels,
        long size,
        @Nullable String wrongLabel,
        @Nullable String damage,
        long stored,
        KernelSummary summary) {
    public static final int UNKNOWN = -1;

    public DeviceCode(
            GpuTarget target,
            CodeForm form,
            int codeObjectVersion,
            int kernels,
            long size,
            @Nullable String wrongLabel,
            @Nullable String damage) {
        this(target, form, codeObjectVersion, kernels, size, wrongLabel, damage, size, KernelSummary.UNKNOWN);
    }

    public DeviceCode builtFor(GpuTarget other) {
        return new DeviceCode(other, form, codeObjectVersion, kernels, size, wrongLabel, damage, stored, summary);
    }

    DeviceCode storedAs(long bytes) {
        return new DeviceCode(target, form, codeObjectVersion, kernels, size, wrongLabel, damage, bytes, summary);
    }

    /** Code of which only the target, form and size are known. */
    public static DeviceCode opaque(GpuTarget target, CodeForm form, long size) {
        return new DeviceCode(target, form, 0, UNKNOWN, size, null, null);
    }

    public DeviceCode mislabelled(String label) {
        return new DeviceCode(target, form, codeObjectVersion, kernels, size, label, damage, stored, summary);
    }

    public DeviceCode damaged(String cause) {
        return new DeviceCode(target, form, codeObjectVersion, kernels, size, wrongLabel, cause, stored, summary);
    }

    public DeviceCode with(KernelSummary other) {
        return new DeviceCode(target, form, codeObjectVersion, kernels, size, wrongLabel, damage, stored, other);
    }

    /** Whether the code has kernels, or should have. Code whose kernels cannot be counted is taken to have some. */
    public boolean hasOrShouldHaveKernels() {
        return kernels != 0 || summary.hollow();
    }

    public DeviceCode counted(int number) {
        return new DeviceCode(target, form, codeObjectVersion, number, size, wrongLabel, damage, stored, summary);
    }
}
