package org.rocmaudit.internal.model.subject;

import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * The GPUs that are asked about, and the environment in which the user would start the program.
 *
 * @param inherited the variables that an image may replace
 * @param given those that replace an image's before its command starts, as with "docker run --env"
 */
public record Machine(List<Device> gpus, Map<String, String> inherited, Map<String, String> given) {
    public static Machine of(List<GpuTarget> targets) {
        return new Machine(targets.stream().map(Device::named).toList(), Map.of(), Map.of());
    }

    public Machine with(Map<String, String> variables) {
        return new Machine(gpus, inherited, variables);
    }
}
