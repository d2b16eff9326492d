package org.rocmaudit.internal.model.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The kernels of one code object.
 *
 * @param names the kernels' names; null if unknown, and dropped from a host binary once its targets have been compared
 * @param absent the kernels that the code object should have and lacks
 * @param hollow whether it lacks all that it should have, and so does not count as code for its target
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

    /** A defect that all the kernels of the code object share, if any. */
    public enum Quality {
        ORDINARY,
        /** Each kernel is empty, or only a trap. */
        STUBS,
        UNOPTIMISED
    }

    public KernelSummary lacking(List<String> kernels, boolean all) {
        return new KernelSummary(names, kernels, all, quality, debugBytes, listed);
    }

    public KernelSummary withoutNames() {
        return new KernelSummary(null, absent, hollow, quality, debugBytes, listed);
    }
}
