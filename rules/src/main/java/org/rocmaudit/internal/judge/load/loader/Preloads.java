package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/**
 * The libraries that are in a process before a binary is loaded, and that ld.so therefore reuses by their names: those
 * of LD_PRELOAD and ld.so.preload, and those that the binary's Python package opens when it is imported.
 */
public final class Preloads {
    private static final String PRELOAD_FILE = "/etc/ld.so.preload";

    private final FileTree tree;
    private final Function<Abi, Loadables> loadables;
    private final List<String> ofSystem;
    private final Map<Abi, Map<String, Attempt>> byArchitecture = new HashMap<>();
    private final Map<Node, Optional<LoadedObject>> pythons = new HashMap<>();
    private final Map<Node, RocmInit> initByPackage = new HashMap<>();
    private final Map<Node, Map<String, Attempt>> byPackage = new HashMap<>();

    Preloads(Surroundings surroundings, Function<Abi, Loadables> loadables) {
        this.tree = surroundings.tree();
        this.loadables = loadables;
        ofSystem = Words.split(
                surroundings.variables().getOrDefault("LD_PRELOAD", "") + " "
                        + tree.text(PRELOAD_FILE).orElse(""),
                ":");
    }

    /** By each name under which ld.so would reuse them. */
    public Map<String, Attempt> before(Node binary) {
        Node pythonPackage = packageOf(binary);
        if (ofSystem.isEmpty() && pythonPackage == null) {
            return Map.of();
        }
        Abi abi = binary.elf().orElseThrow().abi();
        Map<String, Attempt> inEveryProcess = byArchitecture.computeIfAbsent(abi, key -> open(ofSystem, abi, Map.of()));
        return pythonPackage == null
                ? inEveryProcess
                : byPackage.computeIfAbsent(
                        pythonPackage, key -> open(initOf(binary).libraries(), abi, inEveryProcess));
    }

    /** The Python of the prefix that has this library below lib/python3.X. conda's has an RPATH, on which modules rely. */
    @Nullable
    LoadedObject pythonOf(Node binary) {
        if (binary.elf().orElseThrow().kind() != ElfKind.LIBRARY) {
            return null;
        }
        for (Node above = binary.parent(); !above.isRoot(); above = above.parent()) {
            if (above.name().startsWith("python3.") && above.parent().name().equals("lib")) {
                return pythons.computeIfAbsent(above, this::startPython).orElse(null);
            }
        }
        return null;
    }

    private Optional<LoadedObject> startPython(Node libraryDirectory) {
        String path = PosixPath.join(libraryDirectory.parent().parent().path(), "bin/" + libraryDirectory.name());
        return tree.find(path)
                .filter(Node::isLoadable)
                .map(program -> new LoadOrder(
                                loadables.apply(program.elf().orElseThrow().abi()), Map.of())
                        .load(program.path(), null)
                        .root());
    }

    /** The preloads and the files that name them. They belong to the binary's closure, even where nothing links them. */
    List<String> filesFor(Node binary) {
        List<String> paths = new ArrayList<>(0);
        RocmInit init = initOf(binary);
        if (!init.script().isEmpty()) {
            paths.add(init.script());
            paths.addAll(init.libraries());
        }
        ElfFacts elf = binary.elf().orElseThrow();
        if (!ofSystem.isEmpty() && elf.isLoadable() && elf.canHostPlugins(binary.name())) {
            tree.find(PRELOAD_FILE).ifPresent(file -> paths.add(PRELOAD_FILE));
            ofSystem.forEach(name -> find(name, elf.abi()).ifPresent(paths::add));
        }
        return paths;
    }

    private Optional<String> find(String name, Abi abi) {
        Attempt found = loadables.apply(abi).search().find(name, null);
        return found != null && found.outcome() == Attempt.Outcome.FOUND ? Optional.of(found.path()) : Optional.empty();
    }

    public RocmInit initOf(Node binary) {
        Node pythonPackage = packageOf(binary);
        return pythonPackage == null
                ? RocmInit.NONE
                : initByPackage.computeIfAbsent(
                        pythonPackage,
                        key -> RocmInit.of(key.child(FileFacts.ROCM_INIT).orElseThrow(), tree));
    }

    /** The directory with a _rocm_init.py above a library. A program starts without Python, wherever it lies. */
    private static @Nullable Node packageOf(Node binary) {
        if (binary.elf().orElseThrow().kind() != ElfKind.LIBRARY) {
            return null;
        }
        for (Node above = binary.parent(); !above.isRoot(); above = above.parent()) {
            if (above.hasChild(FileFacts.ROCM_INIT)) {
                return above;
            }
        }
        return null;
    }

    /** Opens each library in turn. One that is not found is passed over, as ld.so does with a preload. */
    private Map<String, Attempt> open(List<String> names, Abi abi, Map<String, Attempt> alreadyLoaded) {
        Map<String, Attempt> loaded = new HashMap<>(alreadyLoaded);
        for (String name : names) {
            String path = find(name, abi).orElse(null);
            if (path != null) {
                new LoadOrder(loadables.apply(abi), loaded)
                        .load(path, null)
                        .byName()
                        .forEach(loaded::putIfAbsent);
            }
        }
        return loaded;
    }
}
