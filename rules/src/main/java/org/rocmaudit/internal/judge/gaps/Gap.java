package org.rocmaudit.internal.judge.gaps;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * A GPU that something is required to serve, and is not shown to.
 *
 * @param file the unit or library that is required to; null for the subject as a whole
 * @param place its path, or the pattern of its group of alternatives
 * @param target what was required: the GPU itself, or a generic target that covers it
 */
public record Gap(@Nullable Node file, @Nullable String place, GpuTarget target, GpuTarget gpu, Obstacle obstacle) {
    public Cause cause() {
        return obstacle.cause();
    }

    /** Whether the fault lies in the file itself, and not in a library that it loads. */
    public boolean isOwn() {
        return obstacle.file().equals(file);
    }
}
