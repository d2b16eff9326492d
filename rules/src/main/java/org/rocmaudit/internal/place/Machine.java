package org.rocmaudit.internal.place;

import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.isa.GpuTarget;

/** The GPUs that are asked about, and the environment in which the user would start the program. */
public record Machine(List<Device> gpus, Map<String, String> variables) {
    public static Machine of(List<GpuTarget> targets) {
        return new Machine(targets.stream().map(Device::named).toList(), Map.of());
    }
}
