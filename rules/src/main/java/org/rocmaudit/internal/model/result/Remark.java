package org.rocmaudit.internal.model.result;

import org.rocmaudit.internal.model.facts.Node;

/**
 * Something worth knowing about kernels that do run.
 *
 * @param file the unit itself, or one of its libraries
 * @param kernels for {@link Kind#LACKS_KERNELS}, how many
 */
public record Remark(Node file, Kind kind, int kernels) {
    /** What there is to say. */
    public enum Kind {
        NO_KERNELS,
        LACKS_KERNELS,
        ONLY_STUBS,
        UNOPTIMISED,
        ONLY_FALLBACKS,
        NO_KERNEL_IMAGES
    }

    public Remark(Node file, Kind kind) {
        this(file, kind, 0);
    }
}
