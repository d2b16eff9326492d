package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.CachedLibrary;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.HostArchitecture;

/** Looks libraries up in ld.so.cache: either the file in the input, or the one that ldconfig would write. */
final class LibraryCache {
    private static final String USR_LOCAL_LIB = "/usr/local/lib";

    private final FileTree tree;
    private final boolean isStored;

    /** A cache that stays as it is when the input is installed, such as that of a system given as context. */
    private final @Nullable Node keptCache;

    private final List<String> configured;
    private final Map<String, List<String>> stored = new HashMap<>();

    private final Map<Node, LibraryIndex> indexes = new HashMap<>();

    LibraryCache(FileTree tree, Assumptions assumptions) {
        this.tree = tree;

        isStored = assumptions.mustHoldLoaderCache();
        keptCache = assumptions.runsLdconfig()
                ? null
                : tree.find(FileFacts.LOADER_CACHE).orElse(null);
        configured = LoaderConfig.directories(tree, isStored);
        for (CachedLibrary library : tree.find(FileFacts.LOADER_CACHE)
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

    /** The path that ld.so gets from the cache once the input is installed. */
    Optional<String> lookUp(String name, Abi abi, SystemPaths system) {
        if (isStored) {
            return stored(name, abi);
        }
        return afterLdconfig(name, abi, system)
                .filter(path -> tree.find(path).filter(this::belongsToKeptCache).isEmpty())
                .or(() -> keptCache == null ? Optional.empty() : stored(name, abi));
    }

    /** Whether ldconfig could make ld.so find more than {@link #lookUp} does. */
    boolean mayBeStale() {
        return isStored || keptCache != null;
    }

    private boolean belongsToKeptCache(Node library) {
        return keptCache != null
                && !library.origin().judged()
                && library.origin().equals(keptCache.origin());
    }

    /** The first path in /etc/ld.so.cache for this name, leaving out ELF files of other architectures. */
    private Optional<String> stored(String name, Abi abi) {
        return stored.getOrDefault(name, List.of()).stream()
                .filter(path -> tree.find(path)
                        .flatMap(Node::elf)
                        .map(elf -> elf.abi().equals(abi))
                        .orElse(true))
                .findFirst();
    }

    /** The path that the cache would have for this name if ldconfig ran on the input. */
    Optional<String> afterLdconfig(String name, Abi abi, SystemPaths system) {
        return Stream.concat(configuredDirectories(abi).stream(), system.defaults().stream())
                .flatMap(directory -> tree
                        .find(directory)
                        .flatMap(real -> listedAs(name, abi, real))
                        .map(file -> PosixPath.join(directory, file.name()))
                        .stream())
                .findFirst();
    }

    /** The file of a directory that ldconfig would list under a name. */
    private Optional<Node> listedAs(String name, Abi abi, Node directory) {
        LibraryIndex index = indexOf(directory);
        // ldconfig makes the SONAME link itself, and keeps development links under their own name.
        Predicate<Node> keepsItsName = file -> sonameOf(file, abi)
                .filter(soname ->
                        soname.equals(name) || (file.isSymlink() && name.endsWith(".so") && soname.startsWith(name)))
                .isPresent();
        return index.filesNamed(name).stream()
                .filter(keepsItsName)
                .findFirst()
                .or(() -> index.withSoname(name).stream()
                        .filter(file -> sonameOf(file, abi).isPresent())
                        .findFirst());
    }

    /** Empty for a file that ldconfig passes over. A library without a SONAME goes by its name. */
    private Optional<String> sonameOf(Node file, Abi abi) {
        String name = file.name();
        return tree.find(file.path())
                .filter(any -> name.contains(".so") && (name.startsWith("lib") || name.startsWith("ld")))
                .flatMap(Node::elf)
                .filter(elf -> elf.kind() == ElfKind.LIBRARY && elf.abi().equals(abi))
                .map(elf -> requireNonNullElse(elf.linkage().soname(), name));
    }

    LibraryIndex indexOf(Node directory) {
        return indexes.computeIfAbsent(directory, key -> new LibraryIndex(tree, directory.children()));
    }
}
