package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** Answers what ld.so would load in one system. */
public final class Loader {
    private final Surroundings surroundings;
    private final List<String> libraryPath;
    private final LibraryCache cache;
    private final RunTimeNeeds needs;
    private final Map<Abi, Loadables> byArchitecture = new HashMap<>();
    private int loadablesMade;
    private final Set<String> libraryNames = new HashSet<>();
    private final NavigableMap<String, List<Node>> librariesByName = new TreeMap<>();
    private final Map<String, Node> unreadableByName = new HashMap<>();
    private final Map<Abi, Set<Node>> searchedDirectories = new HashMap<>();
    private final List<Node> binaries = new ArrayList<>();

    public Loader(Surroundings surroundings, Assumptions assumptions, HostSystem host) {
        this.surroundings = surroundings;
        this.cache = new LibraryCache(surroundings.tree(), assumptions.mustHoldLoaderCache());
        List<String> path = new ArrayList<>(host.libraryPath());
        String variable = surroundings.variables().getOrDefault("LD_LIBRARY_PATH", "");
        Launch launch = surroundings.launch();
        for (String entry : variable.isEmpty() ? List.<String>of() : Words.fields(variable.replace(';', ':'), ':')) {
            path.add(
                    launch == null || entry.startsWith("/") || entry.startsWith("$")
                            ? entry
                            : PosixPath.join(launch.workingDirectory(), entry));
        }
        path.removeIf(String::isEmpty);
        this.libraryPath = List.copyOf(path);
        for (Node node : surroundings.tree().root().descendants()) {
            boolean namedAsLibrary = node.name().contains(".so");
            if (namedAsLibrary) {
                libraryNames.add(node.name());
            }
            Node target = node.isSymlink() && namedAsLibrary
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
        needs = new RunTimeNeeds(surroundings, host.opens(), librariesByName.keySet());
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

    /** Those of any version. */
    public List<Node> librariesWithStem(String stem, Abi abi) {
        return librariesByName.subMap(stem + ".so", stem + ".sp").keySet().stream()
                .flatMap(name -> librariesNamed(name, abi).stream())
                .toList();
    }

    /** Whether the judged files have a library of this name, wherever it is. */
    public boolean ships(String name, Abi abi) {
        return librariesNamed(name, abi).stream().anyMatch(node -> node.origin().judged());
    }

    /** The file that might have answered a request, had it been readable. Without its facts, no cache lists it. */
    public Optional<Node> unreadableFor(Need miss) {
        Attempt end = miss.end();
        if (end != null && end.outcome() == Attempt.Outcome.UNREADABLE) {
            return Optional.of(end.file());
        }
        return unreadableNamed(miss.name());
    }

    public Optional<Node> unreadableNamed(String name) {
        return Optional.ofNullable(unreadableByName.get(PosixPath.name(name)));
    }

    /** Searches again, and lists the places tried. Only a miss that is shown is worth that. */
    public List<Attempt> explain(Need miss) {
        LoadedObject requester = miss.requester();
        LibrarySearch search = search(requester.elf().abi());
        return requester.loader() == null && miss.name().equals(requester.elf().interpreter())
                ? List.of(search.candidate().at(Via.INTERPRETER, miss.name(), null, miss.name()))
                : search.explain(miss.name(), requester);
    }

    /** What ld.so would find under a name if it had no cache. */
    public Optional<Lookup> inDefaultDirectories(String name, Abi abi) {
        return search(abi).system().defaults().stream()
                .map(directory -> surroundings.tree().resolve(PosixPath.join(directory, name)))
                .filter(lookup -> lookup.node() != null)
                .findFirst();
    }

    /** Where dlopen's search ends for a caller that has no search path of its own. */
    public @Nullable Attempt open(String name, Abi abi) {
        return search(abi).find(name, null);
    }

    public List<Attempt> explainOpening(String name, Abi abi) {
        return search(abi).explain(name, null);
    }

    public Closure closure(Node binary) {
        return closureWithoutDlopen(binary, binary.path());
    }

    /** What a plug-in gets when it is opened in a process that has loaded its own libraries before. */
    public Closure closureInside(Closure host, Attempt plugin) {
        return load(
                loadables(plugin.file().elf().orElseThrow().abi()), plugin.file(), plugin.path(), false, host.byName());
    }

    /** The closure with the known run-time libraries too. A library keeps the $ORIGIN of the path given. */
    public Closure closureAtRunTime(Node binary, String path) {
        return load(loadables(binary.elf().orElseThrow().abi()), binary, path, true, Map.of());
    }

    /** The same with each path as ld.so would print it. Nothing of it is shared, so it is for one that is shown. */
    public Closure closureAsPrinted(Node binary, String path) {
        Loadables unshared = new Loadables(search(binary.elf().orElseThrow().abi()), () -> loadablesMade++, true);
        return load(unshared, binary, path, true, Map.of());
    }

    public Closure closureWithoutDlopen(Node binary, String path) {
        return load(loadables(binary.elf().orElseThrow().abi()), binary, path, false, Map.of());
    }

    public RunTimeNeeds runTimeNeeds() {
        return needs;
    }

    /** All that is opened in a file's process. Any other file than a binary opens only what the user says. */
    public List<Opened> opened(Node file, String path) {
        return file.elf().filter(ElfFacts::isLoadable).isPresent()
                ? closureAtRunTime(file, path).opened()
                : needs.of(file).stream()
                        .map(need -> new Opened(file, need, needs.places(need, file, PosixPath.parent(path), file)))
                        .toList();
    }

    private Closure load(
            Loadables loadables, Node binary, String path, boolean withOpened, Map<String, Attempt> inHost) {
        boolean program = binary.elf().orElseThrow().kind() == ElfKind.PROGRAM;
        return new LoadOrder(loadables, inHost).load(program ? binary.path() : path, withOpened ? needs : null);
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
        return searchedDirectories
                .computeIfAbsent(
                        abi,
                        key -> Stream.of(search(abi).system().defaults(), cache.configuredDirectories(abi), libraryPath)
                                .flatMap(List::stream)
                                .flatMap(path -> surroundings.tree().find(path).stream())
                                .collect(Collectors.toSet()))
                .contains(directory);
    }

    /** Whether the loader of any architecture searches this directory. */
    public boolean isSearched(Node directory) {
        return HostArchitecture.KNOWN.stream().anyMatch(architecture -> isSearched(directory, architecture.abi()));
    }

    private LibrarySearch search(Abi abi) {
        return loadables(abi).search();
    }

    private Loadables loadables(Abi abi) {
        return byArchitecture.computeIfAbsent(
                abi,
                key -> new Loadables(
                        new LibrarySearch(
                                new Candidate(surroundings.tree(), abi),
                                SystemPaths.of(abi, surroundings.tree(), surroundings.kind()),
                                cache,
                                libraryPath,
                                name -> supplied(name, abi),
                                name -> libraryNames.contains(name) || !name.contains(".so")),
                        () -> loadablesMade++,
                        false));
    }
}
