package org.rocmaudit.internal.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.input.machine.LocalGpus;
import org.rocmaudit.internal.input.place.LoaderVariables;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;

/**
 * The machine that is examined.
 *
 * @param root the directory that stands for its /
 * @param isTopologyGiven whether the GPUs are those of --topology
 * @param workingDirectory from which the relative entries of LD_LIBRARY_PATH count
 */
public record Host(
        Path root,
        List<LocalGpus.Card> gpus,
        boolean isTopologyGiven,
        Map<String, String> variables,
        String workingDirectory) {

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

    /** ROCm passes over a GPU whose device file is absent, as in a container that was given only some. */
    List<LocalGpus.Card> reachableGpus() {
        List<LocalGpus.Card> present = gpus.stream()
                .filter(gpu -> gpu.renderNode().isEmpty() || has(gpu.renderNode()))
                .toList();
        return present.isEmpty() ? gpus : present;
    }

    List<Device> devices() {
        return reachableGpus().stream().map(LocalGpus.Card::device).toList();
    }

    /** The system as a process with these variables has it. */
    Subject with(Map<String, String> settings, Subject system) {
        return system.in(system.surroundings().with(LoaderVariables.startedIn(workingDirectory, settings)));
    }

    String text(String path) {
        return textOf(resolve(path));
    }

    /** Empty if the file is absent or closed to this user. */
    static String textOf(Path file) {
        try {
            return Files.isRegularFile(file) ? Names.decodeTextFile(HostFiles.readAllBytes(file)) : "";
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
                : products.get(0) + (products.size() > 1 ? " or a related model" : "");
    }
}
