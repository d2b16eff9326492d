package org.rocmaudit.internal.judge.kernels.runtime;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.target.RuntimeRelease;

/**
 * One part of a runtime, and how sure its release is.
 *
 * @param file null where it was not supplied
 * @param version the ROCm release that it is from, where that is known
 */
public record RuntimeComponent(
        RuntimePart part,
        @Nullable Node file,
        @Nullable String version,
        RuntimeRelease release,
        Basis basis,
        String title) {
    /** Why it is taken to be that release. */
    public enum Basis {
        IDENTIFIED,
        /** The table has no release from its own on, so it is given all that any release of its major version can do. */
        MAJOR_VERSION,
        NEWEST
    }
}
