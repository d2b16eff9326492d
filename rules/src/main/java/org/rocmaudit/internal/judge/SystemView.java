package org.rocmaudit.internal.judge;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.KpackReference;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.loader.Loader;
import org.rocmaudit.internal.place.Assumptions;
import org.rocmaudit.internal.place.Surroundings;

/** One tree as the runtimes see it. The subjects in an image share it. */
public final class SystemView {
    private final Surroundings surroundings;
    private final Assumptions assumptions;
    private final Loader loader;
    private final Set<GpuTarget> archivedTargets = new TreeSet<>();
    private final Map<Node, Optional<KpackLink>> kpackLinks = new HashMap<>();
    private final Map<Node, Optional<TensileDirectory>> tensileDirectories = new HashMap<>();

    SystemView(Surroundings surroundings, Policy policy) {
        this.surroundings = surroundings;
        this.assumptions = new Assumptions(surroundings, policy.systemLibraries());
        this.loader = new Loader(surroundings, assumptions, policy.libraryPath());
        for (Node node : surroundings.tree().root().descendants()) {
            for (CodeGroup group : node.facts().code()) {
                if (group.packing() == Packing.KPACK) {
                    archivedTargets.addAll(GpuFile.targets(group.entries()));
                }
            }
        }
    }

    public Assumptions assumptions() {
        return assumptions;
    }

    public Loader loader() {
        return loader;
    }

    public Optional<KpackLink> kpack(Node file) {
        KpackReference reference = file.facts().kpack();
        if (reference == null) {
            return Optional.empty();
        }
        return kpackLinks.computeIfAbsent(
                file, key -> Optional.of(KpackLink.resolve(file, reference, surroundings.tree(), archivedTargets)));
    }

    public Optional<TensileDirectory> tensile(Node library) {
        return tensileDirectories.computeIfAbsent(library, key -> TensileDirectory.of(library, surroundings.tree()));
    }

    public Optional<GpuFile> gpuFile(Node file) {
        List<CodeGroup> groups = file.facts().code();
        KpackLink link = kpack(file).orElse(null);
        if (link != null && !link.code().isEmpty()) {
            groups = Stream.concat(groups.stream(), link.groups().stream()).toList();
        }
        return groups.isEmpty() ? Optional.empty() : Optional.of(new GpuFile(file, groups));
    }

    /** The libraries with precompiled kernels that a binary loads. */
    public List<GpuFile> precompiledDependencies(Node binary) {
        if (binary.elf().filter(ElfFacts::isLoadable).isEmpty()) {
            return List.of();
        }
        return loader.closure(binary).dependencies().stream()
                .flatMap(object -> gpuFile(object.node()).stream())
                .filter(file -> !file.kernelGroups().isEmpty())
                .toList();
    }
}
