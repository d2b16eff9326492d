package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.KpackReference;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.loader.Loader;
import org.rocmaudit.internal.place.Assumptions;
import org.rocmaudit.internal.place.Surroundings;

/** One tree as ld.so and the GPU runtimes see it. The subjects in an image share it. */
public final class SystemView {
    private final Surroundings surroundings;
    private final TargetTable table;
    private final Assumptions assumptions;
    private final Loader loader;
    private final LoadJudge loading;
    private final Set<GpuTarget> archivedTargets = new TreeSet<>();
    private final List<Node> unreadable = new ArrayList<>();
    private final Map<Node, Optional<KpackLink>> kpackLinks = new HashMap<>();
    private final Map<Node, Optional<Kernels>> kernels = new HashMap<>();

    SystemView(Surroundings surroundings, Policy policy, List<EntryPoint> entries) {
        this.surroundings = surroundings;
        this.table = policy.table();
        this.assumptions = new Assumptions(surroundings, policy.systemLibraries());
        this.loader = new Loader(surroundings, assumptions, policy.libraryPath());
        for (Node node : surroundings.tree().root().descendants()) {
            if (node.isUnreadable()) {
                unreadable.add(node);
            }
            for (CodeGroup group : node.facts().code()) {
                if (group.packing() == Packing.KPACK) {
                    archivedTargets.addAll(GpuFile.targets(group.entries()));
                }
            }
        }
        this.loading =
                new LoadJudge(loader, assumptions, new Architectures(surroundings, assumptions, loader), entries);
    }

    FileTree tree() {
        return surroundings.tree();
    }

    TargetTable table() {
        return table;
    }

    public Assumptions assumptions() {
        return assumptions;
    }

    public Loader loader() {
        return loader;
    }

    public LoadJudge loading() {
        return loading;
    }

    /** Context included. */
    List<Node> unreadable() {
        return unreadable;
    }

    public Optional<KpackLink> kpack(Node file) {
        KpackReference reference = file.facts().kpack();
        if (reference == null) {
            return Optional.empty();
        }
        return kpackLinks.computeIfAbsent(
                file, key -> Optional.of(KpackLink.resolve(file, reference, tree(), archivedTargets)));
    }

    public Optional<GpuFile> gpuFile(Node file) {
        List<CodeGroup> groups = file.facts().code();
        KpackLink link = kpack(file).orElse(null);
        if (link != null && !link.code().isEmpty()) {
            groups = Stream.concat(groups.stream(), link.groups().stream()).toList();
        }
        return groups.isEmpty() ? Optional.empty() : Optional.of(new GpuFile(file, groups));
    }

    /** Empty for a host binary that has no precompiled kernels and looks for none. */
    public Optional<Kernels> kernels(Node binary) {
        return kernels.computeIfAbsent(binary, key -> {
            List<CodeGroup> bundles = gpuFile(binary).map(GpuFile::kernelGroups).orElse(List.of());
            Sidecars sidecars = Sidecars.of(binary, this);
            return bundles.isEmpty() && sidecars.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Kernels.ofBinary(binary, bundles, sidecars, table));
        });
    }

    public List<Node> sidecarFiles(Node binary) {
        return kernels(binary).map(each -> each.sidecars().files()).orElse(List.of());
    }
}
