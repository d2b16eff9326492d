package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Once;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Glob;

/** Finds libraries among some files by their name or SONAME. Only a file that has the name or SONAME is read whole. */
final class LibraryIndex {
    private final FileTree tree;
    private final Collection<Node> files;

    /** The files that are named as libraries, by all before ".so" in their name. */
    private final Map<String, List<Node>> byStem = new HashMap<>();

    private final Map<String, List<Node>> byOtherName = new HashMap<>();
    private final Supplier<NavigableMap<String, List<Node>>> bySoname = new Once<>(this::readSonames);

    LibraryIndex(FileTree tree, Collection<Node> files) {
        this.tree = tree;
        this.files = files;
        for (Node file : files) {
            if (isLibraryName(file.name())) {
                byStem.computeIfAbsent(stemOf(file.name()), key -> new ArrayList<>(1))
                        .add(file);
            }
        }
    }

    private static boolean isLibraryName(String name) {
        return name.contains(".so");
    }

    private static String stemOf(String name) {
        return name.substring(0, name.indexOf(".so"));
    }

    /** A file that was given alone as context counts under any name. */
    private NavigableMap<String, List<Node>> readSonames() {
        NavigableMap<String, List<Node>> found = new TreeMap<>();
        for (Node file : files) {
            if (isLibraryName(file.name()) || file.origin().standing() == Origin.Standing.PARTIAL_CONTEXT) {
                targetOf(file)
                        .soname()
                        .ifPresent(soname -> found.computeIfAbsent(soname, key -> new ArrayList<>(1))
                                .add(file));
            }
        }
        return found;
    }

    private boolean isLibrary(Node node) {
        return targetOf(node).elf().filter(ElfFacts::isLoadableLibrary).isPresent();
    }

    private Node targetOf(Node node) {
        return node.isSymlink() && isLibraryName(node.name())
                ? tree.find(node.path()).orElse(node)
                : node;
    }

    /** The files and links of this name, whatever they hold. */
    List<Node> filesNamed(String name) {
        return isLibraryName(name)
                ? withStemOf(name).filter(file -> file.name().equals(name)).toList()
                : byOtherName.computeIfAbsent(
                        name,
                        key -> files.stream()
                                .filter(file -> file.name().equals(name))
                                .toList());
    }

    private Stream<Node> withStemOf(String name) {
        return byStem.getOrDefault(stemOf(name), List.of()).stream();
    }

    /** The libraries with this SONAME, and the links to them. */
    List<Node> withSoname(String soname) {
        return bySoname.get().getOrDefault(soname, List.of());
    }

    /** The libraries and links that have this name, and the libraries that have it as their SONAME. */
    List<Node> named(String name) {
        return Stream.concat(
                        filesNamed(name).stream(), withSoname(name).stream().filter(Node::isFile))
                .distinct()
                .filter(this::isLibrary)
                .sorted(Node.IN_TREE_ORDER)
                .toList();
    }

    /** The file names and SONAMEs of the libraries that have this name before ".so". */
    SortedSet<String> namesWithStem(String stem) {
        // ".sp" is the first string that sorts after all that begin with ".so".
        SortedSet<String> names =
                new TreeSet<>(bySoname.get().subMap(stem + ".so", stem + ".sp").keySet());
        withStemOf(stem + ".so").filter(this::isLibrary).forEach(file -> names.add(file.name()));
        return names;
    }

    /** The libraries and links whose file name matches. */
    Stream<Node> matching(Glob pattern) {
        return files.stream().filter(node -> pattern.matches(node.name()) && isLibrary(node));
    }

    /** An unreadable file that has this name, or this name with minor versions. */
    Optional<Node> unreadable(String name) {
        return (isLibraryName(name) ? withStemOf(name) : filesNamed(name).stream())
                .filter(node -> node.name().equals(name)
                        || PosixPath.withoutMinorVersions(node.name()).equals(name))
                .map(this::targetOf)
                .filter(Node::isUnreadable)
                .findFirst();
    }
}
