package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.TensileDirectory;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.TargetNames;

/** Makes units of the kernel files, such as .hsaco and .co, that no known library loads. */
final class LooseCode {
    private final SystemView system;
    private final List<UnitFacts> callers;
    private final Map<Node, Boolean> holdsOnlyKernels = new HashMap<>();

    /** The callers are the binaries that call HIP and reach no kernels, and so may be the ones that open these files. */
    LooseCode(SystemView system, List<UnitFacts> callers) {
        this.system = system;
        this.callers = callers;
    }

    List<UnitFacts> unitsWithKernels(List<GpuFile> files) {
        Map<Node, List<GpuFile>> byPlace = new LinkedHashMap<>();
        for (GpuFile file : files) {
            if (!file.kernelGroups().isEmpty()) {
                byPlace.computeIfAbsent(placeOf(file), place -> new ArrayList<>())
                        .add(file);
            }
        }
        List<UnitFacts> units = new ArrayList<>();
        byPlace.forEach((place, members) -> units.add(unit(KernelSource.OWN, kernels(place, members))));
        return units;
    }

    /** Units of the code objects that hold no kernels. They fail, since they give a GPU nothing to run. */
    List<UnitFacts> unitsWithoutKernels(List<GpuFile> files) {
        List<UnitFacts> units = new ArrayList<>();
        for (GpuFile file : files) {
            List<CodeGroup> code = file.amdGroups().stream()
                    .filter(group -> group.packing().countsAsBuilt())
                    .toList();
            if (!code.isEmpty()) {
                units.add(unit(KernelSource.INCIDENTAL, Kernels.ofAlternatives(file.node(), code)));
            }
        }
        return units;
    }

    /** Units of the kernel files that are links to nothing. A Tensile directory's files are checked against its index. */
    List<UnitFacts> unitsOfBrokenLinks(List<Node> files) {
        return files.stream()
                .filter(file -> GpuFile.isLinkToKernels(file)
                        && system.tree().find(file.path()).isEmpty())
                .filter(link -> Stream.of(link.parent(), link.parent().parent())
                        .allMatch(above -> system.tensile(above.path()).isEmpty()))
                .map(this::unitOfBrokenLink)
                .toList();
    }

    private UnitFacts unitOfBrokenLink(Node link) {
        boolean isFault = system.assumptions().mustHoldTargetOf(link);
        List<String> notSupplied = isFault ? List.of() : List.of(link.name() + " (what it links to)");
        Obstacle obstacle = isFault
                ? new Obstacle(link, Cause.DAMAGED, ProcessDetails.Plain.BROKEN_LINK)
                : new Obstacle(link, Cause.KERNELS_NOT_SUPPLIED, new ProcessDetails.NotSupplied(notSupplied));
        return UnitFacts.withoutKernels(link, system.runtimes().ofSystem(), List.of(obstacle), notSupplied);
    }

    /**
     * The file or directory that makes one unit. A Tensile directory counts whole, and so does a directory for one target
     * such as hsa/gfx942, because different GPUs need not have the same set of files in them.
     */
    private Node placeOf(GpuFile file) {
        Node parent = file.node().parent();
        if (system.loading().isNamed(file.node())) {
            return file.node();
        }
        if (TensileDirectory.isPerGpuFolder(parent)
                && system.tensile(parent.parent().path()).isPresent()) {
            return parent.parent();
        }
        if (system.tensile(parent.path()).isPresent()) {
            return parent;
        }
        for (Node above = parent; !above.isRoot(); above = above.parent()) {
            if (Alternatives.isNamedFor(above, file.code(), system.table()) && hasNoHostBinary(above)) {
                return above;
            }
        }
        return file.node();
    }

    private boolean hasNoHostBinary(Node directory) {
        return holdsOnlyKernels.computeIfAbsent(
                directory,
                key -> directory.descendants().stream()
                        .allMatch(below -> below.elf().isEmpty()));
    }

    /**
     * Every file in a directory for one target has to serve the GPU. Only files such as fft_gfx90a.co and fft_gfx942.co,
     * whose names differ in nothing but the target, stand in for one another.
     */
    private Kernels kernels(Node place, List<GpuFile> files) {
        if (!place.isDirectory() || system.tensile(place.path()).isPresent()) {
            return Kernels.ofAlternatives(
                    place,
                    files.stream().flatMap(file -> file.kernelGroups().stream()).toList());
        }
        Map<String, CodeGroup> byName = new LinkedHashMap<>();
        for (GpuFile file : files) {
            String name = TargetNames.withStars(
                    file.node().path().substring(place.path().length() + 1));
            for (CodeGroup group : file.kernelGroups()) {
                CodeGroup first = byName.getOrDefault(name, group);
                List<DeviceCode> entries =
                        byName.containsKey(name) ? GpuFile.entries(Stream.of(first, group)) : group.entries();
                byName.put(name, new CodeGroup(first.packing(), name, entries, first.layout()));
            }
        }
        return Kernels.ofAll(place, List.copyOf(byName.values()));
    }

    /** Loose code names no runtime. It takes that of a caller in its prefix: /opt/app/bin/app for anything in /opt/app. */
    private UnitFacts unit(KernelSource source, Kernels kernels) {
        Node place = kernels.file();
        List<UnitFacts> openers = callers.stream()
                .filter(caller -> isBelow(place, caller.place().parent().parent()))
                .toList();
        GpuRuntime runtime = openers.isEmpty()
                ? system.runtimes().ofSystem()
                : openers.get(0).runtime();
        Set<String> notSupplied = new TreeSet<>();
        openers.forEach(opener -> notSupplied.addAll(opener.notSupplied()));
        List<Obstacle> faults = new ArrayList<>(0);
        BinaryUnit.uninstallable(place, system).ifPresent(faults::add);
        if (source == KernelSource.INCIDENTAL) {
            faults.add(new Obstacle(place, Cause.NO_CODE, ProcessDetails.Plain.NO_KERNELS));
        }
        return new UnitFacts(
                place, source, kernels, List.of(), List.of(), null, runtime, faults, List.copyOf(notSupplied));
    }

    private static boolean isBelow(Node place, Node directory) {
        return PosixPath.join(place.path(), "").startsWith(PosixPath.join(directory.path(), ""));
    }
}
