package org.rocmaudit.internal.model.subject;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * A GPU as environment variables make the runtime see it.
 *
 * @param fault the variable that leaves the runtime without a usable GPU
 * @param notes the other variables that bear on it
 */
public record EffectiveGpu(
        GpuTarget seen, @Nullable VariableEffect fault, boolean forcesSpirv, List<VariableEffect> notes) {}
