package org.rocmaudit.internal.input.machine;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.target.Feature;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;

/** This machine's GPUs, from the topology that the kernel's KFD driver publishes. */
public final class LocalGpus {
    /** HSA_CAP_SRAM_EDCSUPPORTED in the kernel's kfd_sysfs.h. */
    private static final long SRAM_ECC = 0x04000000;

    public static final String TOPOLOGY = "/sys/class/kfd/kfd/topology";

    private LocalGpus() {}

    /** A GPU with its device file, such as /dev/dri/renderD128, and its PCI device id in hexadecimal. Either may be empty. */
    public record Card(Device device, String renderNode, String pciDevice) {}

    /** The GPUs are in the order of their nodes, which is how variables such as ROCR_VISIBLE_DEVICES count them. */
    public static List<Card> in(Path topology, Map<String, String> environment, TargetTable table) {
        SortedMap<Integer, Card> gpus = new TreeMap<>();
        for (File node : requireNonNullElse(topology.resolve("nodes").toFile().listFiles(), new File[0])) {
            Map<String, Long> properties = properties(node.toPath().resolve("properties"));
            if (properties.getOrDefault("gfx_target_version", 0L) != 0
                    && node.getName().matches("[0-9]{1,9}")) {
                int number = Integer.parseInt(node.getName());
                long id = properties.getOrDefault("unique_id", 0L);
                Device device = new Device(
                        target(properties, environment, table),
                        number,
                        id == 0 ? "" : "GPU-" + HexFormat.of().toHexDigits(id));
                long minor = properties.getOrDefault("drm_render_minor", 0L);
                String pciDevice = Optional.ofNullable(properties.get("device_id"))
                        .map(Long::toHexString)
                        .orElse("");
                gpus.put(number, new Card(device, minor == 0 ? "" : "/dev/dri/renderD" + minor, pciDevice));
            }
        }
        return List.copyOf(gpus.values());
    }

    private static GpuTarget target(Map<String, Long> properties, Map<String, String> environment, TargetTable table) {
        long version = properties.getOrDefault("gfx_target_version", 0L);
        // The version is decimal: 90010 means 9.0.10, which is gfx90a.
        GpuTarget bare = GpuTarget.ofVersion(version / 10000, version / 100 % 100, version % 100);
        List<String> features =
                table.named(bare.processor()).map(Processor::features).orElse(List.of());
        Feature sramecc = Feature.ANY;
        if (features.contains("sramecc")) {
            sramecc = (properties.getOrDefault("capability", 0L) & SRAM_ECC) != 0 ? Feature.ON : Feature.OFF;
        }
        Feature xnack = Feature.ANY;
        if (features.contains("xnack")) {
            xnack = new GpuEnvironment(environment, table).inXnackMode(bare).xnack();
        }
        return new GpuTarget(bare.processor(), sramecc, xnack, GpuTarget.NO_VERSION);
    }

    private static Map<String, Long> properties(Path file) {
        Map<String, Long> properties = new HashMap<>();
        try {
            for (DataLine line : DataLine.parse(Names.decodeTextFile(HostFiles.readAllBytes(file)))) {
                if (line.words().size() == 2 && line.words().get(1).matches("[0-9]{1,20}")) {
                    // unique_id is an unsigned 64-bit number, which Long.parseLong would refuse.
                    properties.put(line.first(), new BigInteger(line.words().get(1)).longValue());
                }
            }
            return properties;
        } catch (IOException denied) {
            // A container sees every node, but may read only those of its own devices. The others are skipped.
            return Map.of();
        }
    }
}
