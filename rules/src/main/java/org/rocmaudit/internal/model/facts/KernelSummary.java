package org.rocmaudit.internal.model.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was found inside one code object.
 *
 * @param names its kernels; null where they are not known, and in a host binary once they have been compared
 * @param absent the kernels that it should have and lacks
 * @param hollow whether it has none of those that it should have, and so is no code for its target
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

    /** What holds for every one of its kernels. */
    public enum Quality {
        ORDINARY,
        /** Empty, or only a trap. */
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
