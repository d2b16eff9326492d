package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Glob;

/**
 * Finds libraries among some files by their name or SONAME, and reads only the files that could be the one. In a package
 * any file could be. Elsewhere a file's name has to begin as the SONAME does, as libfoo-1.2.so does for libfoo.so.1,
 * since a whole system is too large to read for one name.
 */
final class LibraryIndex {
    private final FileTree tree;
    private final Collection<Node> files;
    private final Map<String, List<Node>> byBeginning = new HashMap<>();
    private final Map<String, List<Node>> withoutSuffix = new HashMap<>();

    /** {@code isPackaged} tells the files of packages, and those that were given alone. */
    LibraryIndex(FileTree tree, Collection<Node> files, Predicate<Node> isPackaged) {
        this.tree = tree;
        this.files = files;
        for (Node file : files) {
            String soname = isPackaged.test(file) ? sonameOf(file) : null;
            Stream.concat(Stream.of(file.name()).filter(LibraryIndex::hasSuffix), Stream.ofNullable(soname))
                    .map(LibraryIndex::beginningOf)
                    .distinct()
                    .forEach(key -> byBeginning
                            .computeIfAbsent(key, any -> new ArrayList<>(1))
                            .add(file));
        }
    }

    private static boolean hasSuffix(String name) {
        return name.contains(".so");
    }

    /** All before the first dot or dash. */
    private static String beginningOf(String name) {
        int end = 0;
        while (end < name.length() && name.charAt(end) != '.' && name.charAt(end) != '-') {
            end++;
        }
        return name.substring(0, end);
    }

    /** Null for a link. */
    private @Nullable String sonameOf(Node file) {
        return file.isFile()
                ? libraryAt(file).map(elf -> elf.linkage().soname()).orElse(null)
                : null;
    }

    /** The library that a file is, or that a link which is named as a library leads to. */
    Optional<ElfFacts> libraryAt(Node node) {
        return targetOf(node).elf().filter(elf -> elf.isLoadable() && elf.kind() == ElfKind.LIBRARY);
    }

    private Node targetOf(Node node) {
        return node.isSymlink() && hasSuffix(node.name())
                ? tree.find(node.path()).orElse(node)
                : node;
    }

    /** The files and links that may be, or lead to, the library of this name or SONAME. */
    List<Node> candidatesFor(String name) {
        List<Node> alike = byBeginning.getOrDefault(beginningOf(name), List.of());
        return hasSuffix(name)
                ? alike
                : withoutSuffix.computeIfAbsent(
                        name,
                        key -> Stream.concat(
                                        files.stream()
                                                .filter(file -> file.name().equals(name)),
                                        alike.stream())
                                .distinct()
                                .toList());
    }

    /** The libraries and links that have this name, and the libraries that have it as their SONAME. */
    List<Node> named(String name) {
        return candidatesFor(name).stream()
                .filter(node -> node.name().equals(name) ? libraryAt(node).isPresent() : name.equals(sonameOf(node)))
                .toList();
    }

    /** The file names and SONAMEs of the libraries that have this name before ".so". */
    SortedSet<String> namesWithStem(String stem) {
        SortedSet<String> names = new TreeSet<>();
        for (Node node : candidatesFor(stem + ".so")) {
            if (libraryAt(node).isPresent()) {
                names.add(node.name());
                names.add(requireNonNullElse(sonameOf(node), node.name()));
            }
        }
        names.removeIf(name -> !name.startsWith(stem + ".so"));
        return names;
    }

    /** The libraries and links whose file name matches. */
    Stream<Node> matching(Glob pattern) {
        return files.stream()
                .filter(node -> pattern.matches(node.name()) && libraryAt(node).isPresent());
    }

    /** An unreadable file that has this name, or this name with minor versions. */
    Optional<Node> unreadable(String name) {
        return candidatesFor(name).stream()
                .filter(node -> node.name().equals(name)
                        || PosixPath.withoutMinorVersions(node.name()).equals(name))
                .map(this::targetOf)
                .filter(Node::isUnreadable)
                .findFirst();
    }
}
