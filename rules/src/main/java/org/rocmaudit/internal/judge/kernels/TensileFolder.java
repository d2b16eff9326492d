package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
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
record TensileFolder(String path, Map<String, Node> byName, Map<String, String> indexNames, List<CodeGroup> code) {
    private static final String ALL_PROCESSORS = "";

    static TensileFolder read(String path, Node directory, FileTree tree) {
        Map<String, Node> byName = new HashMap<>();
        Map<String, String> indexNames = new TreeMap<>(GpuTarget.NAME_ORDER);
        List<CodeGroup> groups = new ArrayList<>();
        for (Node entry : directory.children()) {
            Node file = entry.isSymlink() ? tree.find(entry.path()).orElse(entry) : entry;
            if (file.isFile()) {
                byName.put(entry.name(), file);
                TensileIndex.processorOf(entry.name())
                        .ifPresent(processor -> indexNames.merge(processor, entry.name(), TensileFolder::triedFirst));
                if (showsBuiltTargets(entry.name(), file)) {
                    groups.addAll(file.facts().code());
                }
            }
        }
        return new TensileFolder(path, byName, indexNames, GpuFile.distinctGroups(groups));
    }

    /** A helper file that is built for all targets does not show which of them the library has matrix kernels for. */
    private static boolean showsBuiltTargets(String name, Node file) {
        if (TensileIndex.isTensileFile(name)) {
            return true;
        }
        return !name.equals(TensileIndex.TRANSFORM)
                && file.facts().code().stream()
                        .allMatch(group -> GpuFile.processors(group.entries()).size() == 1);
    }

    /** Of two indexes for one GPU, MessagePack (.dat) wins over YAML, and then the lazy one, whose name sorts last. */
    private static String triedFirst(String one, String other) {
        return Collections.max(
                List.of(one, other),
                Comparator.comparing((String name) -> name.contains(".dat")).thenComparing(name -> name));
    }

    Set<String> names() {
        return byName.keySet();
    }

    Optional<Node> file(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** A MessagePack file, which may be compressed. */
    Optional<Node> data(String name) {
        return file(name).or(() -> file(name + ".zlib"));
    }

    Stream<String> indexed() {
        return indexNames.keySet().stream().filter(name -> !name.equals(ALL_PROCESSORS));
    }

    /** The processor's own index, or else the one for all processors. A generic target's index is never used. */
    Optional<String> indexName(String processor) {
        return Optional.ofNullable(indexNames.getOrDefault(processor, indexNames.get(ALL_PROCESSORS)));
    }
}
