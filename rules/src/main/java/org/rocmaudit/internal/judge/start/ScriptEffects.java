package org.rocmaudit.internal.judge.start;

import java.util.List;

/**
 * What is known of a start script that could not be followed to its program.
 *
 * @param renewsLdCache whether it is certain to run ldconfig first
 * @param variablesInDoubt the variables by which it may hide the GPU, or have ROCm take it for another
 * @param unreadScripts the shell files that it starts or sources, and whose text is not known
 */
public record ScriptEffects(boolean renewsLdCache, List<String> variablesInDoubt, List<String> unreadScripts) {
    static final ScriptEffects NONE = new ScriptEffects(false, List.of(), List.of());
}
