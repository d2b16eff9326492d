package org.rocmaudit.internal.model.subject;

import org.rocmaudit.internal.model.text.Detail;

/**
 * What an environment variable does to a GPU.
 *
 * @param setting NAME=VALUE
 * @param real the GPU's processor, and {@code seen} the one that the runtime takes it for; empty unless they differ
 */
public record VariableEffect(String setting, Kind kind, String real, String seen) implements Detail {
    /** What a variable can do. */
    public enum Kind {
        SETS_XNACK,
        FORCES_SPIRV,
        HIDES_OTHER_GPUS,
        HIDES_EVERY_GPU,
        OVERRIDE_MALFORMED,
        OVERRIDE_FOR_ONE_NODE,
        OVERRIDE_NAMES_THIS_GPU,
        OVERRIDE_COMPATIBLE,
        OVERRIDE_INCOMPATIBLE
    }

    VariableEffect(String setting, Kind kind) {
        this(setting, kind, "", "");
    }

    @Override
    public String describe() {
        String effect =
                switch (kind) {
                    case SETS_XNACK -> "sets the xnack mode";
                    case FORCES_SPIRV -> "asks for SPIR-V in place of native code";
                    case HIDES_OTHER_GPUS -> "hides any other GPU";
                    case HIDES_EVERY_GPU -> "hides every GPU";
                    case OVERRIDE_MALFORMED -> "is not a version such as 10.3.0, so the runtime finds no GPU";
                    case OVERRIDE_FOR_ONE_NODE ->
                        "is for one device of a machine, so it counts only for 'supports local'";
                    case OVERRIDE_NAMES_THIS_GPU -> "changes nothing, as it names the GPU's own target";
                    case OVERRIDE_COMPATIBLE -> "makes ROCm treat the GPU as a " + seen;
                    case OVERRIDE_INCOMPATIBLE ->
                        "makes ROCm treat this " + real + " as a " + seen + ", but code for " + seen
                                + " is not known to work on it";
                };
        return setting + " " + effect;
    }
}
