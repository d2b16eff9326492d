package org.rocmaudit.internal.model.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The kernels of one code object.
 *
 * @param names the hashes of the kernels' names; null if unknown, or once discarded to save memory
 * @param absent the kernels that the same bundle has for other targets, and that this code object lacks
 * @param hollow whether it lacks all of those, and so does not count as code for its target
 * @param debugBytes the size of its debug information
 * @param listed the kernels that the user asked to see
 */
public record KernelSummary(
        @Nullable NameHashes names,
        List<String> absent,
        boolean hollow,
        Quality quality,
        long debugBytes,
        List<Kernel> listed) {
    public static final KernelSummary UNKNOWN =
            new KernelSummary(null, List.of(), false, Quality.ORDINARY, 0, List.of());

    /** Whether the kernels are ordinary, or all have one defect. */
    public enum Quality {
        ORDINARY,
        /** Each kernel is empty, or only a trap. */
        STUBS,
        UNOPTIMISED
    }

    public KernelSummary lacking(List<String> absentKernels, boolean isHollow) {
        return new KernelSummary(names, absentKernels, isHollow, quality, debugBytes, listed);
    }

    public KernelSummary withoutNames() {
        return new KernelSummary(null, absent, hollow, quality, debugBytes, listed);
    }
}
