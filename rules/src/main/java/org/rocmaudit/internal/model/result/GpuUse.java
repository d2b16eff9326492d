package org.rocmaudit.internal.model.result;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** What a binary, a subject or a whole run has to do with a GPU. Of several, the latest in this list holds. */
public enum GpuUse {
    NONE,
    /** HIP, ROCr or their compilers, which answer for themselves and for no caller. */
    RUNTIME,
    /** It calls HIP and reaches no kernels, as after a build that lost them. */
    CALLS_ONLY,
    KERNELS;

    /** Looks no further than it has to. */
    public static GpuUse of(Stream<GpuUse> parts) {
        GpuUse most = NONE;
        for (Iterator<GpuUse> rest = parts.iterator(); most != KERNELS && rest.hasNext(); ) {
            most = Collections.max(List.of(most, rest.next()));
        }
        return most;
    }

    /** Whether there is anything to run. */
    public boolean hasCodeToRun() {
        return this == RUNTIME || this == KERNELS;
    }
}
