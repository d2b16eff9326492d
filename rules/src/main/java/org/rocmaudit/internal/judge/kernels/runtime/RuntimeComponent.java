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
        /** Only its major version is of use, so it is credited with all that any release of that version can do. */
        MAJOR_VERSION,
        NEWEST
    }
}
