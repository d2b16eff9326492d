package org.rocmaudit.internal.judge.verdict;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.target.TargetNames;

/** Makes units of the kernel files that no library claims. */
final class LooseCode {
    private final SystemView system;
    private final List<UnitFacts> callers;
    private final Map<Node, Boolean> holdsOnlyKernels = new HashMap<>();

    /** The callers are the binaries that call HIP and reach no kernels, and so may be the ones that open these files. */
    LooseCode(SystemView system, List<UnitFacts> callers) {
        this.system = system;
        this.callers = callers;
    }

    List<UnitFacts> units(List<GpuFile> files) {
        return files.stream()
                .filter(file -> !file.kernelGroups().isEmpty())
                .collect(Collectors.groupingBy(this::placeOf, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(each -> unit(KernelSource.OWN, kernels(each.getKey(), each.getValue())))
                .toList();
    }

    /** In a directory for one target, a file has only its per-target namesakes for alternatives. */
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
            file.kernelGroups()
                    .forEach(group -> byName.merge(
                            name,
                            new CodeGroup(group.packing(), name, group.entries(), group.layout()),
                            (a, b) -> new CodeGroup(a.packing(), name, GpuFile.entries(Stream.of(a, b)), a.layout())));
        }
        return Kernels.ofAll(place, List.copyOf(byName.values()));
    }

    /** Each GPU has its own choice of files in a Tensile directory, and in a directory for one target, so those count whole. */
    private Node placeOf(GpuFile file) {
        Node parent = file.node().parent();
        if (system.loading().isNamed(file.node())) {
            return file.node();
        }
        for (Node directory : parent.name().startsWith("gfx") ? List.of(parent.parent(), parent) : List.of(parent)) {
            if (system.tensile(directory.path()).isPresent()) {
                return directory;
            }
        }
        for (Node above = parent; !above.isRoot(); above = above.parent()) {
            if (Alternatives.isNamedFor(above, file.code(), system.table())
                    && holdsOnlyKernels.computeIfAbsent(
                            above,
                            directory -> directory.descendants().stream()
                                    .allMatch(below -> below.elf().isEmpty()))) {
                return above;
            }
        }
        return file.node();
    }

    /** It rests on what the callers in its prefix need. */
    UnitFacts unit(KernelSource source, Kernels kernels) {
        Node place = kernels.file();
        List<UnitFacts> openers = callers.stream()
                .filter(caller -> PosixPath.join(place.path(), "")
                        .startsWith(
                                PosixPath.join(caller.place().parent().parent().path(), "")))
                .toList();
        return new UnitFacts(
                place,
                source,
                kernels,
                List.of(),
                List.of(),
                null,
                openers.isEmpty()
                        ? system.runtimes().ofSystem()
                        : openers.get(0).runtime(),
                Stream.concat(
                                BinaryUnit.ofInstalling(place, system),
                                Stream.of(new Obstacle(place, Obstacle.Cause.NO_CODE, "it has no kernels"))
                                        .filter(any -> source == KernelSource.INCIDENTAL))
                        .toList(),
                openers.stream()
                        .flatMap(caller -> caller.notSupplied().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                Role.Single.REQUIRED);
    }
}
