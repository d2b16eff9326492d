package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.KpackReference;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.place.Assumptions;
import org.rocmaudit.internal.text.Glob;

/**
 * A split library joined with the archives that its search paths reach.
 *
 * @param groups one for each of its wrappers, empty where no archive has the key
 */
public record KpackLink(Node library, KpackReference reference, List<Node> archives, List<CodeGroup> groups) {
    private static final String TOKEN = "@GFXARCH@";

    /** Tries each search path with every target that some archive of the tree holds. */
    static KpackLink resolve(Node library, KpackReference reference, FileTree tree, Set<GpuTarget> archivedTargets) {
        Set<Node> archives = new LinkedHashSet<>();
        for (GpuTarget target : archivedTargets) {
            for (String name : List.of(target.id(), target.processor())) {
                paths(library, reference, name).forEach(path -> tree.find(path).ifPresent(archives::add));
            }
        }
        Map<String, List<DeviceCode>> byKey = new LinkedHashMap<>();
        reference.keys().forEach(key -> byKey.put(key, new ArrayList<>()));
        for (Node archive : archives) {
            for (CodeGroup group : archive.facts().code()) {
                List<DeviceCode> entries = byKey.get(group.member());
                if (entries != null) {
                    entries.addAll(group.entries());
                }
            }
        }
        List<CodeGroup> groups = new ArrayList<>();
        byKey.forEach((key, entries) -> groups.add(new CodeGroup(Packing.KPACK, key, entries)));
        return new KpackLink(library, reference, List.copyOf(archives), groups);
    }

    private static List<String> paths(Node library, KpackReference reference, String target) {
        return reference.searchPaths().stream()
                .map(path -> path.startsWith("/")
                        ? path
                        : PosixPath.join(library.parent().path(), path))
                .map(path -> path.replace(TOKEN, target))
                .toList();
    }

    List<String> spelledPaths(Set<GpuTarget> targets) {
        return targets.stream()
                .flatMap(target -> Stream.of(target.id(), target.processor()))
                .flatMap(name -> paths(library, reference, name).stream())
                .distinct()
                .toList();
    }

    public List<String> pathsFor(String target) {
        return paths(library, reference, target).stream().map(PosixPath::clean).toList();
    }

    /** Those of the files that lie where it looks for an archive. */
    List<Node> among(List<Node> files) {
        List<Glob> places = pathsFor("*").stream().map(Glob::new).toList();
        return files.stream()
                .filter(file -> Glob.anyMatches(places, file.path()))
                .toList();
    }

    public boolean mayBeElsewhere(Assumptions assumptions) {
        return archives.isEmpty() && !assumptions.mustHoldKpackArchives(library);
    }

    public List<DeviceCode> code() {
        return GpuFile.entries(groups.stream());
    }
}
