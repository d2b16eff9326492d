package org.rocmaudit.internal.judge.gaps;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * A GPU that something is asked to serve, and is not shown to.
 *
 * @param file the unit or library that was asked; null for the subject as a whole
 * @param place its path, or that of its group
 * @param target what was asked for: the GPU, or a generic target that covers it
 */
public record Gap(@Nullable Node file, @Nullable String place, GpuTarget target, GpuTarget gpu, Obstacle obstacle) {
    /** Who asks. */
    public enum RequirementSource {
        /** The user, or the source package. */
        RUN,
        FIELD,
        /** A file asks each target that it was built for of all its bundles and kernel files. */
        ITSELF,
        /** A processor with code in one xnack mode asks for code in its default one. */
        DEFAULT_MODE,
        /** A binary asks its own targets of the libraries that it loads. */
        CALLER,
        /** An image's HSA_OVERRIDE_GFX_VERSION. */
        OVERRIDE
    }

    public Obstacle.Cause cause() {
        return obstacle.cause();
    }

    /** Whether the fault lies in the file that was asked, and not in a library of it. */
    public boolean isOwn() {
        return obstacle.file().equals(file);
    }
}
