package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * Code for one target.
 *
 * @param kernels the number of kernels, or {@link #UNKNOWN}
 * @param wrongLabel the target that its container claims, where the code itself is for another
 * @param damage why ROCr could not load it
 * @param stored what it takes in its file, which is less than its size where it is compressed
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

    /** Code whose content says nothing more than its container does. */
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

    /** Whether it has kernels or should have. Code that cannot be counted is taken to. */
    public boolean isForKernels() {
        return kernels != 0 || summary.hollow();
    }

    public DeviceCode counted(int number) {
        return new DeviceCode(target, form, codeObjectVersion, number, size, wrongLabel, damage, stored, summary);
    }
}
