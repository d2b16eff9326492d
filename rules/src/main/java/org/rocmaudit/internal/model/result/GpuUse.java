package org.rocmaudit.internal.model.result;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** How much a binary, a subject or a whole run has to do with a GPU, from least to most. */
public enum GpuUse {
    NONE,
    /** It is HIP, ROCr or one of their compilers. That is no evidence that a program which links it has GPU code. */
    RUNTIME,
    /** It calls HIP and reaches no kernels, as after a build that lost them. */
    CALLS_ONLY,
    KERNELS;

    /** The most of any part. It stops at the first part with kernels, as judging the others may take long. */
    public static GpuUse of(Stream<GpuUse> parts) {
        GpuUse most = NONE;
        for (Iterator<GpuUse> rest = parts.iterator(); most != KERNELS && rest.hasNext(); ) {
            most = Collections.max(List.of(most, rest.next()));
        }
        return most;
    }

    public boolean hasCodeToRun() {
        return this == RUNTIME || this == KERNELS;
    }
}
