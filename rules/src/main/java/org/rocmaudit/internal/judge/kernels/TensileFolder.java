package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.target.GpuTarget;

/** The files of a Tensile directory or of one of its subdirectories, by the names under which the library opens them. */
final class TensileFolder {
    private static final String MERGED = "";

    private final String path;
    private final Map<String, Node> byName = new HashMap<>();
    private final Map<String, String> indexNames = new TreeMap<>(GpuTarget.NAME_ORDER);
    private final List<CodeGroup> code;

    TensileFolder(String path, Node directory, FileTree tree) {
        this.path = path;
        List<CodeGroup> groups = new ArrayList<>();
        for (Node entry : directory.children()) {
            Node file = entry.isSymlink() ? tree.find(entry.path()).orElse(entry) : entry;
            if (file.isFile()) {
                byName.put(entry.name(), file);
                TensileIndex.processorOf(entry.name())
                        .ifPresent(processor -> indexNames.merge(processor, entry.name(), TensileFolder::triedFirst));
                groups.addAll(tellsTargets(entry.name(), file) ? file.facts().code() : List.of());
            }
        }
        code = GpuFile.distinctGroups(groups);
    }

    /** A helper for all targets says nothing of the ones that the library has kernels for. */
    private static boolean tellsTargets(String name, Node file) {
        return TensileIndex.isTensileFile(name)
                || (!name.equals(TensileIndex.TRANSFORM)
                        && file.facts().code().stream()
                                .allMatch(group ->
                                        GpuFile.processors(group.entries()).size() == 1));
    }

    /** MessagePack before YAML, then the lazy index, which sorts last. */
    private static String triedFirst(String one, String other) {
        return Collections.max(
                List.of(one, other),
                Comparator.comparing((String name) -> name.contains(".dat")).thenComparing(name -> name));
    }

    String path() {
        return path;
    }

    List<CodeGroup> code() {
        return code;
    }

    Set<String> names() {
        return byName.keySet();
    }

    Collection<Node> files() {
        return byName.values();
    }

    Optional<Node> file(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** A MessagePack file, which may be compressed. */
    Optional<Node> data(String name) {
        return file(name).or(() -> file(name + ".zlib"));
    }

    Stream<String> indexed() {
        return indexNames.keySet().stream().filter(name -> !name.equals(MERGED));
    }

    /** The processor's own index or the merged one, and never a generic target's. */
    Optional<String> indexName(String processor) {
        return Optional.ofNullable(indexNames.getOrDefault(processor, indexNames.get(MERGED)));
    }
}
