package org.rocmaudit.internal.model.result;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.subject.EffectiveGpu;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * The judgement of one subject: for each unit and each GPU that was asked about, an answer and its obstacles. It holds
 * data and no prose. Every command, format and saved report is a view of it.
 */
public record Result(List<Unit> units, List<OnGpu> gpus) {
    public Result {
        units = List.copyOf(units);
        gpus = List.copyOf(gpus);
    }

    /**
     * The judgement for one GPU.
     *
     * @param seenAs the GPU as environment variables make the runtime see it
     * @param workingOverride where it fails, a setting that the GPU is known to work with, and under which it would run
     */
    public record OnGpu(
            GpuTarget gpu,
            EffectiveGpu seenAs,
            SubjectVerdict verdict,
            GpuEnvironment.@Nullable GfxOverride workingOverride) {}
}
