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

/** Looks libraries up in ld.so.cache: either the file in the input, or the one that ldconfig would write. */
final class LibraryCache {
    private static final String USR_LOCAL_LIB = "/usr/local/lib";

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

    /**
     * The directories of ld.so.conf. An input that is no whole system also gets those that Debian's libc configures.
     */
    List<String> configuredDirectories(Abi abi) {
        List<String> directories = new ArrayList<>(configured);
        if (!isStored) {
            directories.add(USR_LOCAL_LIB);
            HostArchitecture.of(abi)
                    .ifPresent(architecture -> directories.add(USR_LOCAL_LIB + "/" + architecture.triplet()));
        }
        return directories;
    }

    /** The first path in /etc/ld.so.cache for this name, leaving out ELF files of other architectures. */
    Optional<String> stored(String name, Abi abi) {
        return stored.getOrDefault(name, List.of()).stream()
                .filter(path -> tree.find(path)
                        .flatMap(Node::elf)
                        .map(elf -> elf.abi().equals(abi))
                        .orElse(true))
                .findFirst();
    }

    /** The path that the cache would have for this name if ldconfig ran on the input. */
    Optional<String> afterLdconfig(String name, Abi abi, SystemPaths system) {
        return Optional.ofNullable(
                rebuilt.computeIfAbsent(abi, key -> runLdconfig(abi, system)).get(name));
    }

    private Map<String, String> runLdconfig(Abi abi, SystemPaths system) {
        Map<String, String> pathsByName = new HashMap<>();
        List<String> directories = configuredDirectories(abi);
        directories.addAll(system.defaults());
        for (String directory : directories) {
            librariesIn(directory, abi).forEach(pathsByName::putIfAbsent);
        }
        return pathsByName;
    }

    private Map<String, String> librariesIn(String directory, Abi abi) {
        Map<String, String> pathsByName = new HashMap<>();
        for (Node file : tree.childrenOf(directory)) {
            String name = file.name();
            boolean namedAsLibrary = name.contains(".so") && (name.startsWith("lib") || name.startsWith("ld"));
            if (!namedAsLibrary) {
                continue;
            }
            String path = PosixPath.join(directory, name);
            ElfFacts elf = tree.find(path).flatMap(Node::elf).orElse(null);
            if (elf != null && elf.kind() == ElfKind.LIBRARY && elf.abi().equals(abi)) {
                String soname = requireNonNullElse(elf.linkage().soname(), name);
                // ldconfig makes the SONAME link itself, and keeps development links under their own name.
                pathsByName.putIfAbsent(soname, path);
                boolean isDevelopmentLink = file.isSymlink() && name.endsWith(".so") && soname.startsWith(name);
                if (name.equals(soname) || isDevelopmentLink) {
                    pathsByName.put(name, path);
                }
            }
        }
        return pathsByName;
    }
}
