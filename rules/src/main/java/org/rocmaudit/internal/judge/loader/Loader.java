package org.rocmaudit.internal.judge.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Abi;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.place.Assumptions;
import org.rocmaudit.internal.place.HostArchitecture;
import org.rocmaudit.internal.place.Surroundings;
import org.rocmaudit.internal.text.Words;

/** Answers what ld.so would load in one system. */
public final class Loader {
    private final Surroundings surroundings;
    private final List<String> libraryPath;
    private final LibraryCache cache;
    private final Map<Abi, LibrarySearch> searches = new HashMap<>();
    private final Map<Node, Closure> closures = new HashMap<>();
    private final Map<String, List<Node>> librariesByName = new HashMap<>();
    private final Map<String, Node> unreadableByName = new HashMap<>();
    private final List<Node> binaries = new ArrayList<>();

    public Loader(Surroundings surroundings, Assumptions assumptions, List<String> extraLibraryPath) {
        this.surroundings = surroundings;
        this.cache = new LibraryCache(surroundings.tree(), assumptions.mustHoldLoaderCache());
        List<String> path = new ArrayList<>(extraLibraryPath);
        path.addAll(Words.fields(
                surroundings.variables().getOrDefault("LD_LIBRARY_PATH", "").replace(';', ':'), ':'));
        path.removeIf(String::isEmpty);
        this.libraryPath = List.copyOf(path);
        for (Node node : surroundings.tree().root().descendants()) {
            Node target = node.isSymlink() && node.name().contains(".so")
                    ? surroundings.tree().find(node.path()).orElse(node)
                    : node;
            ElfFacts elf = target.facts().elf();
            if (elf != null && elf.isLoadable()) {
                index(node, elf);
            } else if (target.isUnreadable()) {
                unreadableByName.putIfAbsent(node.name(), target);
                unreadableByName.putIfAbsent(PosixPath.withoutMinorVersions(node.name()), target);
            }
        }
    }

    private void index(Node node, ElfFacts elf) {
        if (node.isFile()) {
            binaries.add(node);
        }
        if (elf.kind() == ElfKind.LIBRARY) {
            librariesByName
                    .computeIfAbsent(node.name(), name -> new ArrayList<>())
                    .add(node);
            String soname = elf.linkage().soname();
            if (node.isFile() && soname != null && !soname.equals(node.name())) {
                librariesByName
                        .computeIfAbsent(soname, name -> new ArrayList<>())
                        .add(node);
            }
        }
    }

    /** Every dynamically linked program and library, context included. */
    public List<Node> binaries() {
        return Collections.unmodifiableList(binaries);
    }

    /** The libraries and links that have this file name or SONAME, wherever they are. */
    public List<Node> librariesNamed(String name, Abi abi) {
        return librariesByName.getOrDefault(PosixPath.name(name), List.of()).stream()
                .filter(node -> surroundings
                        .tree()
                        .find(node.path())
                        .flatMap(Node::elf)
                        .orElseThrow()
                        .abi()
                        .equals(abi))
                .toList();
    }

    /** The file that might have answered a request, had it been readable. Without its facts, no cache lists it. */
    public Optional<Node> unreadableFor(Need miss) {
        if (miss.endsIn(Attempt.Outcome.UNREADABLE::equals)) {
            return Optional.ofNullable(
                    miss.attempts().get(miss.attempts().size() - 1).lookup().node());
        }
        return Optional.ofNullable(unreadableByName.get(PosixPath.name(miss.name())));
    }

    public Closure closure(Node binary) {
        return closures.computeIfAbsent(binary, node -> load(node, node.path(), object -> List.of()));
    }

    /** The closure with the known run-time libraries too. A library keeps the $ORIGIN of the path given. */
    public Closure closureAtRunTime(Node binary, String path) {
        return load(binary, path, object -> opensAtRunTime(object.elf()));
    }

    public Closure closureWithoutDlopen(Node binary, String path) {
        return load(binary, path, object -> List.of());
    }

    public List<String> opensAtRunTime(ElfFacts elf) {
        return RunTimeLibraries.openedBy(elf, librariesByName.keySet());
    }

    private Closure load(Node binary, String path, Function<LoadedObject, List<String>> opened) {
        Abi abi = binary.elf().orElseThrow().abi();
        boolean program = binary.elf().orElseThrow().kind() == ElfKind.PROGRAM;
        return new LoadOrder(search(abi), name -> supplied(name, abi)).load(program ? binary.path() : path, opened);
    }

    /** Where either side has no known place, context that has the name is taken to be reachable. */
    private Optional<Node> supplied(String name, Abi abi) {
        boolean loneFile = surroundings.kind() == SubjectKind.FILE;
        return librariesNamed(name, abi).stream()
                .filter(node ->
                        node.origin().placeless() || (loneFile && !node.origin().judged()))
                .findFirst();
    }

    /** The directory that a search path entry of this binary names. */
    public Optional<String> expand(String element, Node binary) {
        return search(binary.elf().orElseThrow().abi())
                .system()
                .expand(element, binary.parent().path());
    }

    /** Whether any program could link this library without a search path of its own. */
    public boolean isOnSearchPath(Node library) {
        return isSearched(library.parent(), library.elf().orElseThrow().abi());
    }

    public boolean isSearched(Node directory, Abi abi) {
        return Stream.of(search(abi).system().defaults(), cache.configuredDirectories(), libraryPath)
                .flatMap(List::stream)
                .anyMatch(path -> surroundings.tree().find(path).orElse(null) == directory);
    }

    /** Whether the loader of any architecture searches this directory. */
    public boolean isSearched(Node directory) {
        return HostArchitecture.KNOWN.stream().anyMatch(architecture -> isSearched(directory, architecture.abi()));
    }

    private LibrarySearch search(Abi abi) {
        return searches.computeIfAbsent(abi, key -> new LibrarySearch(surroundings, abi, cache, libraryPath));
    }
}
