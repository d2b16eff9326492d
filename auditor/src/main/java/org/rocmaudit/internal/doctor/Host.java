package org.rocmaudit.internal.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.machine.LocalGpus;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;

/**
 * The machine that is examined.
 *
 * @param root the directory that stands for its /
 * @param hasOwnTopology whether the GPUs are those of --topology
 */
public record Host(Path root, List<LocalGpus.Card> gpus, boolean hasOwnTopology, Map<String, String> variables) {

    boolean isThisMachine() {
        return root.getParent() == null;
    }

    /** For the few files that are no part of the tree, such as those in /dev and /sys. */
    Path resolve(String path) {
        return Names.below(root, path);
    }

    boolean has(String path) {
        return Files.exists(resolve(path));
    }

    /** Empty if the file is absent or closed to this user. */
    String text(String path) {
        try {
            return Files.isRegularFile(resolve(path))
                    ? Names.decodeTextFile(HostFiles.readAllBytes(resolve(path)))
                    : "";
        } catch (IOException e) {
            return "";
        }
    }

    /** As libdrm finds it, by the PCI device and revision. Failing that, the products that have this processor. */
    String productOf(LocalGpus.Card gpu, TargetTable table) {
        String revision = text("/sys/class/drm/" + PosixPath.name(gpu.renderNode()) + "/device/revision")
                .strip()
                .replace("0x", "");
        for (String line : text("/usr/share/libdrm/amdgpu.ids").lines().toList()) {
            List<String> fields =
                    Words.fields(line, ',').stream().map(String::strip).toList();
            if (fields.size() > 2
                    && fields.get(0).equalsIgnoreCase(gpu.pciDevice())
                    && fields.get(1).equalsIgnoreCase(revision)) {
                return fields.get(2);
            }
        }
        List<String> products = table.named(gpu.device().target().processor())
                .map(Processor::productNames)
                .orElse(List.of());
        return products.isEmpty()
                ? "an unknown product"
                : products.get(0) + (products.size() > 1 ? " or a relative" : "");
    }

    /** Hides the names of this machine and of the one under the root. */
    public Privacy privacy(Map<String, String> ownVariables) {
        List<String> homes = valuesOf(ownVariables, "HOME");
        List<String> users = new ArrayList<>(valuesOf(ownVariables, "USER", "LOGNAME"));
        users.add(System.getProperty("user.name"));
        List<String> hosts = new ArrayList<>(valuesOf(ownVariables, "HOSTNAME"));
        Stream.of("/proc/sys/kernel/hostname", "/etc/hostname")
                .forEach(file -> hosts.add(text(file).strip()));
        for (String home : List.copyOf(homes)) {
            // Reports have real paths, and a home directory may lie behind a link.
            homes.add(isThisMachine() ? realPathOf(home) : home);
        }
        return new Privacy(homes, users, hosts);
    }

    private List<String> valuesOf(Map<String, String> ownVariables, String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(variables.get(name), ownVariables.get(name)))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static String realPathOf(String path) {
        try {
            return Names.of(Names.path(path).toRealPath());
        } catch (IOException absent) {
            return path;
        }
    }
}
