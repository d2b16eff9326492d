package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.rocmaudit.internal.isa.Feature;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.Processor;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.text.DataLine;
import org.rocmaudit.internal.text.UsageException;

/** This machine's GPUs, from the topology that the kernel's KFD driver publishes. */
final class LocalGpus {
    /** HSA_CAP_SRAM_EDCSUPPORTED in the kernel's kfd_sysfs.h. */
    private static final long SRAM_ECC = 0x04000000;

    private LocalGpus() {}

    static List<GpuTarget> of(Path topology, Map<String, String> environment, TargetTable table) throws IOException {
        SortedSet<GpuTarget> gpus = new TreeSet<>();
        for (File node : requireNonNullElse(topology.resolve("nodes").toFile().listFiles(), new File[0])) {
            Map<String, Long> properties = properties(node.toPath().resolve("properties"));
            long version = properties.getOrDefault("gfx_target_version", 0L);
            if (version == 0) {
                continue;
            }
            String name =
                    "gfx" + version / 10000 + Long.toHexString(version / 100 % 100) + Long.toHexString(version % 100);
            List<String> features = table.named(name).map(Processor::features).orElse(List.of());
            Feature sramecc = (properties.getOrDefault("capability", 0L) & SRAM_ECC) != 0 ? Feature.ON : Feature.OFF;
            Feature xnack = "1".equals(environment.get("HSA_XNACK")) ? Feature.ON : Feature.OFF;
            gpus.add(new GpuTarget(
                    name,
                    features.contains("sramecc") ? sramecc : Feature.ANY,
                    features.contains("xnack") ? xnack : Feature.ANY,
                    GpuTarget.NO_VERSION));
        }
        if (gpus.isEmpty()) {
            throw new UsageException(
                    "no AMD GPU in " + topology + "; is the amdgpu driver loaded? Or name a target such as gfx1100");
        }
        return List.copyOf(gpus);
    }

    /** A container sees every node, but may read only those of its own devices. */
    private static Map<String, Long> properties(Path file) throws IOException {
        Map<String, Long> properties = new HashMap<>();
        try {
            for (DataLine line : DataLine.parse(Files.readString(file))) {
                if (line.words().size() == 2 && line.words().get(1).matches("[0-9]{1,18}")) {
                    properties.put(line.first(), Long.parseLong(line.words().get(1)));
                }
            }
            return properties;
        } catch (IOException denied) {
            return Map.of();
        }
    }
}
