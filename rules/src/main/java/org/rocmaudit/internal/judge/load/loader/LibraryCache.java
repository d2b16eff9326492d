package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.CachedLibrary;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.HostArchitecture;

/** ld.so.cache as it is in a whole system, and as ldconfig would write it. */
final class LibraryCache {
    private static final String LOCAL = "/usr/local/lib";

    private final FileTree tree;
    private final boolean isStored;
    private final List<String> configured;
    private final Map<String, List<String>> stored = new HashMap<>();
    private final Map<Abi, Map<String, String>> rebuilt = new HashMap<>();

    LibraryCache(FileTree tree, boolean isStored) {
        this.tree = tree;
        this.isStored = isStored;
        configured = LoaderConfig.directories(tree, isStored);
        for (CachedLibrary library : tree.find("/etc/ld.so.cache")
                .map(Node::facts)
                .orElse(FileFacts.NONE)
                .loaderCache()) {
            stored.computeIfAbsent(library.name(), name -> new ArrayList<>()).add(library.path());
        }
    }

    /** Whether ld.so would read the cache in the tree, rather than one that ldconfig has yet to write. */
    boolean isStored() {
        return isStored;
    }

    /** Without a configuration of its own, the input gets what libc-bin and libc6 configure on every Debian system. */
    List<String> configuredDirectories(Abi abi) {
        List<String> directories = new ArrayList<>(configured);
        if (!isStored) {
            directories.add(LOCAL);
            HostArchitecture.of(abi).ifPresent(architecture -> directories.add(LOCAL + "/" + architecture.triplet()));
        }
        return directories;
    }

    /** The one candidate that the stored cache has for this architecture. */
    Optional<String> stored(String name, Abi abi) {
        return stored.getOrDefault(name, List.of()).stream()
                .filter(path -> tree.find(path)
                        .flatMap(Node::elf)
                        .map(elf -> elf.abi().equals(abi))
                        .orElse(true))
                .findFirst();
    }

    Optional<String> afterLdconfig(String name, Abi abi, SystemPaths system) {
        return Optional.ofNullable(
                rebuilt.computeIfAbsent(abi, key -> index(abi, system)).get(name));
    }

    private Map<String, String> index(Abi abi, SystemPaths system) {
        Map<String, String> index = new HashMap<>();
        List<String> directories = configuredDirectories(abi);
        directories.addAll(system.defaults());
        for (String directory : directories) {
            Map<String, String> here = new HashMap<>();
            for (Node file : tree.find(directory).map(Node::children).orElse(List.of())) {
                String name = file.name();
                if (!name.contains(".so") || !(name.startsWith("lib") || name.startsWith("ld"))) {
                    continue;
                }
                String path = PosixPath.join(directory, name);
                ElfFacts elf = tree.find(path).flatMap(Node::elf).orElse(null);
                if (elf != null && elf.kind() == ElfKind.LIBRARY && elf.abi().equals(abi)) {
                    String soname = requireNonNullElse(elf.linkage().soname(), name);
                    // ldconfig makes the SONAME link itself, and keeps development links under their own name.
                    here.putIfAbsent(soname, path);
                    if (name.equals(soname) || (file.isSymlink() && name.endsWith(".so") && soname.startsWith(name))) {
                        here.put(name, path);
                    }
                }
            }
            here.forEach(index::putIfAbsent);
        }
        return index;
    }
}
