package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.KpackReference;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * A split library joined with the archives that its search paths reach.
 *
 * @param unreadable the files that lie where it looks for an archive, and could not be read
 * @param targets those in the archives there, with their generic targets and members; any may name an archive
 * @param groups one for each key that the library asks the archives for; empty where no archive has the key
 */
public record KpackLink(
        Node library,
        KpackReference reference,
        List<Node> archives,
        List<Node> unreadable,
        Set<GpuTarget> targets,
        List<CodeGroup> groups) {
    private static final String TARGET_PLACEHOLDER = "@GFXARCH@";

    /** Tries each search path with every target under which some archive there could be of use. */
    static KpackLink resolve(Node library, KpackReference reference, FileTree tree, TargetTable table) {
        List<Node> inPlace = tree.readAhead(paths(library, reference, "*").stream()
                .flatMap(pattern -> tree.pathsMatching("/", PosixPath.components(pattern)).stream())
                .flatMap(path -> tree.find(path).stream())
                .distinct()
                .toList());
        Set<GpuTarget> archivedTargets = targetsOf(inPlace, table);
        Map<Node, Set<String>> processorsByArchive = new LinkedHashMap<>();
        for (GpuTarget target : archivedTargets) {
            for (String path : paths(library, reference, target)) {
                Node archive = tree.find(path).orElse(null);
                if (archive != null) {
                    processorsByArchive
                            .computeIfAbsent(archive, key -> new LinkedHashSet<>())
                            .add(target.processor());
                }
            }
        }
        Map<String, List<DeviceCode>> byKey = new LinkedHashMap<>();
        reference.keys().forEach(key -> byKey.put(key, new ArrayList<>()));
        processorsByArchive.forEach((archive, names) -> {
            for (CodeGroup group : archive.facts().code()) {
                List<DeviceCode> entries = byKey.get(group.member());
                if (entries != null) {
                    group.entries().forEach(code -> entries.addAll(asHipFinds(code, names, table)));
                }
            }
        });
        List<CodeGroup> groups = new ArrayList<>();
        byKey.forEach((key, entries) -> groups.add(markHollowEntries(new CodeGroup(Packing.KPACK, key, entries))));
        return new KpackLink(
                library,
                reference,
                List.copyOf(processorsByArchive.keySet()),
                inPlace.stream().filter(Node::isUnreadable).toList(),
                archivedTargets,
                groups);
    }

    private static Set<GpuTarget> targetsOf(List<Node> archives, TargetTable table) {
        Set<GpuTarget> targets = new TreeSet<>(GpuFile.targets(GpuFile.entries(archives.stream()
                .flatMap(archive -> archive.facts().code().stream())
                .filter(group -> group.packing() == Packing.KPACK))));
        for (GpuTarget target : List.copyOf(targets)) {
            targets.addAll(table.gpusOf(target));
            table.named(target.processor())
                    .map(Processor::generic)
                    .map(target::withProcessor)
                    .ifPresent(targets::add);
        }
        return targets;
    }

    /**
     * On a GPU, HIP asks only for that processor and its generic target, both as the archive's name and as the entry's.
     * So gfx11-generic code in the archive for gfx1100 counts as code for gfx1100 alone, and SPIR-V is never found.
     */
    private static List<DeviceCode> asHipFinds(DeviceCode code, Set<String> archiveNames, TargetTable table) {
        String own = code.target().processor();
        if (archiveNames.stream().anyMatch(name -> name.equals(own) || table.isMember(own, name))) {
            return code.target().isAmdSpirv() ? List.of() : List.of(code);
        }
        return archiveNames.stream()
                .filter(name -> table.isMember(name, own))
                .map(name -> code.builtFor(code.target().withProcessor(name)))
                .toList();
    }

    private static CodeGroup markHollowEntries(CodeGroup group) {
        boolean hasKernels = group.hasAmdKernels();
        return group.map(code -> code.with(code.summary().lacking(List.of(), hasKernels && code.kernels() == 0)));
    }

    /** An archive is named after the target with its features, or after the processor alone. */
    private static List<String> paths(Node library, KpackReference reference, GpuTarget target) {
        return Stream.of(target.id(), target.processor())
                .flatMap(name -> paths(library, reference, name).stream())
                .toList();
    }

    private static List<String> paths(Node library, KpackReference reference, String target) {
        return reference.searchPaths().stream()
                .map(path -> path.startsWith("/")
                        ? path
                        : PosixPath.join(library.parent().path(), path))
                .map(path -> path.replace(TARGET_PLACEHOLDER, target))
                .toList();
    }

    List<String> spelledPaths() {
        return targets.stream()
                .flatMap(target -> paths(library, reference, target).stream())
                .distinct()
                .toList();
    }

    public List<String> pathsFor(String target) {
        return paths(library, reference, target).stream().map(PosixPath::clean).toList();
    }

    /** Whether the archives are absent, but may be in a device package that was not supplied. */
    public boolean mayBeElsewhere(Assumptions assumptions) {
        return archives.isEmpty() && !assumptions.mustHoldKpackArchives(library);
    }

    public List<DeviceCode> code() {
        return GpuFile.entries(groups.stream());
    }
}
