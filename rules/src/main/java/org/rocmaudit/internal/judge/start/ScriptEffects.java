package org.rocmaudit.internal.judge.start;

import java.util.List;

/**
 * What is known of a start script that could not be followed to its program.
 *
 * @param renewsLdCache whether it is certain to run ldconfig first
 * @param variablesInDoubt the variables by which it may hide the GPU, or have ROCm take it for another
 */
public record ScriptEffects(boolean renewsLdCache, List<String> variablesInDoubt) {
    static final ScriptEffects NONE = new ScriptEffects(false, List.of());
}
