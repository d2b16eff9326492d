package org.rocmaudit.internal.judge.demand;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * The GPUs on which all of a subject's GPU code must run.
 *
 * @param command the command that listed them; null if the user did, or debian/control
 * @param mustUseGpu whether the subject fails by having no GPU code
 */
public record RequiredGpus(List<GpuTarget> gpus, @Nullable String command, boolean mustUseGpu) {
    /** Whether some GPUs are required, and this target is for none of them. */
    public boolean disregards(GpuTarget target, TargetTable table) {
        List<GpuTarget> members = table.gpusOf(target);
        return !gpus.isEmpty()
                && eachGpu(table).stream().noneMatch(wanted -> members.stream().anyMatch(wanted::matches));
    }

    /** The required GPUs, with each generic target replaced by its members. */
    public List<GpuTarget> eachGpu(TargetTable table) {
        return gpus.stream()
                .flatMap(target -> table.gpusOf(target).stream())
                .distinct()
                .toList();
    }
}
