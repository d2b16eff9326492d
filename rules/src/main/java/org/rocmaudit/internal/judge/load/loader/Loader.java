package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Once;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/**
 * Works out what ld.so would load for the binaries of one file tree. Searches are cached and shared between binaries,
 * so it is not thread-safe.
 */
public final class Loader {
    private final Surroundings surroundings;
    private final List<String> libraryPath;
    private final LibraryCache cache;
    private final RunTimeNeeds runTimeNeeds;
    private final Preloads preloads;
    private final Map<Abi, Loadables> byArchitecture = new HashMap<>();
    private int loadablesMade;
    private final Map<Abi, Set<Node>> searchedDirectories = new HashMap<>();
    private final Supplier<LibraryIndex> anywhere;
    private final Supplier<LibraryIndex> ownLibraries;
    private final Supplier<List<Node>> binaries;
    private final Supplier<List<Node>> ownBinaries;

    public Loader(Surroundings surroundings, Assumptions assumptions, HostSystem host) {
        this.surroundings = surroundings;
        FileTree tree = surroundings.tree();
        cache = new LibraryCache(tree, assumptions);
        libraryPath = libraryPath(surroundings, host);
        anywhere = new Once<>(() -> new LibraryIndex(tree, tree.nodes()));
        ownLibraries = new Once<>(() -> new LibraryIndex(tree, tree.root().judgedDescendants()));
        binaries = new Once<>(() -> binariesAmong(tree.nodes()));
        ownBinaries = new Once<>(() -> binariesAmong(tree.root().judgedDescendants()));
        preloads = new Preloads(surroundings, this::loadables);
        runTimeNeeds = new RunTimeNeeds(surroundings, host.opens(), anywhere, preloads);
    }

    /** The directories of --library-path, then those of the image's LD_LIBRARY_PATH. */
    private static List<String> libraryPath(Surroundings surroundings, HostSystem host) {
        List<String> path = new ArrayList<>(host.libraryPath());
        String variable = surroundings.variables().getOrDefault("LD_LIBRARY_PATH", "");
        Launch launch = surroundings.launch();
        if (!variable.isEmpty()) {
            for (String entry : Words.fields(variable.replace(';', ':'), ':')) {
                boolean isRelative = !entry.startsWith("/") && !entry.startsWith("$");
                path.add(launch != null && isRelative ? PosixPath.join(launch.workingDirectory(), entry) : entry);
            }
        }
        path.removeIf(String::isEmpty);
        return List.copyOf(path);
    }

    private List<Node> binariesAmong(List<Node> nodes) {
        return surroundings.tree().readAhead(nodes).stream()
                .filter(node -> node.isFile() && node.isLoadable())
                .toList();
    }

    /** Every dynamically linked program and library, context included. This reads every file. */
    public List<Node> binaries() {
        return binaries.get();
    }

    /** The same without the context, which stays unread. */
    public List<Node> ownBinaries() {
        return ownBinaries.get();
    }

    /** The binaries whose file name passes the test, context included. No other file is read. */
    public List<Node> binariesNamed(Predicate<String> name) {
        return binariesAmong(surroundings.tree().nodes().stream()
                .filter(node -> name.test(node.name()))
                .toList());
    }

    /** The libraries and links that have this file name or SONAME, wherever they are. */
    public List<Node> librariesNamed(String name, Abi abi) {
        return ofArchitecture(abi, anywhere.get().named(PosixPath.name(name)));
    }

    private List<Node> ofArchitecture(Abi abi, List<Node> libraries) {
        return libraries.stream()
                .filter(node -> abiOf(surroundings.tree().find(node.path()).orElseThrow())
                        .equals(abi))
                .toList();
    }

    /** The libraries of any version with this name before ".so", such as libfoo.so and libfoo.so.1 for "libfoo". */
    public List<Node> librariesWithStem(String stem, Abi abi) {
        return anywhere.get().namesWithStem(stem).stream()
                .flatMap(name -> librariesNamed(name, abi).stream())
                .toList();
    }

    /** Whether the audited files, as opposed to context, have a library of this name anywhere. */
    public boolean ships(String name, Abi abi) {
        return !ofArchitecture(abi, ownLibraries.get().named(PosixPath.name(name)))
                .isEmpty();
    }

    /**
     * An unreadable file that might be the missing library. It is also sought by name, because the simulated ldconfig
     * cannot list a file that it cannot read.
     */
    public Optional<Node> unreadableFor(Need miss) {
        Attempt end = miss.lastAttempt();
        if (end != null && end.outcome() == Attempt.Outcome.UNREADABLE) {
            return Optional.of(end.file());
        }
        return unreadableNamed(miss.name());
    }

    public Optional<Node> unreadableNamed(String name) {
        return withinReach()
                .flatMap(index -> index.unreadable(PosixPath.name(name)).stream())
                .findFirst();
    }

    /** The library files of this name that could be loaded without an RPATH, or that are a package's or tree's own. */
    public List<Node> librariesWithinReach(Glob name) {
        return withinReach()
                .flatMap(index -> index.matching(name))
                .filter(Node::isFile)
                .distinct()
                .toList();
    }

    /** Of a whole system this is only the search path, so that the system need not be listed. */
    private Stream<LibraryIndex> withinReach() {
        if (surroundings.tree().hasPlacelessContext()) {
            return Stream.of(anywhere.get());
        }
        Stream<LibraryIndex> searched = HostArchitecture.KNOWN.stream()
                .flatMap(architecture -> searchedDirectories(architecture.abi()).stream())
                .distinct()
                .map(cache::indexOf);
        return cache.isStored() ? searched : Stream.concat(Stream.of(ownLibraries.get()), searched);
    }

    /** Repeats a failed search and lists the paths tried. This is slow, so it is only for misses that are reported. */
    public List<Attempt> explain(Need miss) {
        LoadedObject requester = miss.requester();
        LibrarySearch search = search(requester.elf().abi());
        boolean isInterpreter =
                requester.loader() == null && miss.name().equals(requester.elf().interpreter());
        return isInterpreter
                ? List.of(search.probe().at(Via.INTERPRETER, miss.name(), null, miss.name()))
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
    public @Nullable Attempt findForDlopen(String name, Abi abi) {
        return search(abi).find(name, null);
    }

    /** The paths that {@link #findForDlopen} tries. */
    public List<Attempt> explainDlopen(String name, Abi abi) {
        return search(abi).explain(name, null);
    }

    /** The libraries that ld.so loads when the binary starts. */
    public Closure closure(Node binary) {
        return closureWithoutDlopen(binary, binary.path());
    }

    /** Like {@link #closure}, for a binary that is reached by this path. A library takes its $ORIGIN from the path. */
    public Closure closureWithoutDlopen(Node binary, String path) {
        return process(loadables(abiOf(binary)), binary).load(startPath(binary, path), null);
    }

    /** The closure of a plug-in that is opened in a host process, and so reuses the host's libraries. */
    public Closure closureInside(Closure host, Attempt plugin) {
        Node file = plugin.file();
        Map<String, Attempt> loaded = new HashMap<>(preloads.before(host.root().node()));
        loaded.putAll(preloads.before(file));
        loaded.putAll(host.byName());
        return new LoadOrder(loadables(abiOf(file)), loaded, preloads.pythonOf(file))
                .load(startPath(file, plugin.path()), null);
    }

    /** Like {@link #closureWithoutDlopen}, plus all that is known to be opened at run time. */
    public Closure closureAtRunTime(Node binary, String path) {
        return new SharedWalk().closureAtRunTime(binary, path);
    }

    /**
     * For a caller that gathers what many files open. Where --opens has plug-ins open one another, only the first of them
     * that is asked about opens the others, so that the work does not grow with the square of their number.
     */
    public final class SharedWalk {
        /** The needs of --opens that one of the plug-ins has followed for all. */
        private final Set<RunTimeNeed> followed = Collections.newSetFromMap(new IdentityHashMap<>(0));

        public Closure closureAtRunTime(Node binary, String path) {
            return process(loadables(abiOf(binary)), binary)
                    .skipping(followed)
                    .load(startPath(binary, path), runTimeNeeds);
        }

        /** All that a binary and its libraries open at run time. For any other file, only what --opens says of it. */
        public List<Opened> opened(Node file, String path) {
            return file.isLoadable()
                    ? closureAtRunTime(file, path).opened()
                    : runTimeNeeds.of(file).stream()
                            .filter(need -> !runTimeNeeds.opens(need, file) || followed.add(need))
                            .map(need -> new Opened(
                                    file, need, runTimeNeeds.places(need, file, PosixPath.parent(path), file)))
                            .toList();
        }
    }

    /** Like {@link #closureAtRunTime}, with each path spelled as ld.so prints it. Slower, so only for display. */
    public Closure closureAsPrinted(Node binary, String path) {
        Loadables unshared = new Loadables(search(abiOf(binary)), () -> loadablesMade++, /* keepsSpelling= */ true);
        return process(unshared, binary).load(startPath(binary, path), runTimeNeeds);
    }

    private LoadOrder process(Loadables loadables, Node binary) {
        return new LoadOrder(loadables, preloads.before(binary), preloads.pythonOf(binary));
    }

    /** A program's $ORIGIN is its real directory, while a library's is the directory by which it was reached. */
    private static String startPath(Node binary, String path) {
        return binary.elf().orElseThrow().kind() == ElfKind.PROGRAM ? binary.path() : path;
    }

    public Preloads preloads() {
        return preloads;
    }

    public RunTimeNeeds runTimeNeeds() {
        return runTimeNeeds;
    }

    /** See {@link SharedWalk#opened}. */
    public List<Opened> opened(Node file, String path) {
        return new SharedWalk().opened(file, path);
    }

    /**
     * Finds a library of the context by name alone. That is allowed where no search path could lead to it: the context
     * has no known place in the tree, or the input is a single file. ld.so itself is found by name too, as it is
     * loaded already, wherever it lies.
     */
    private Optional<Node> supplied(String name, Abi abi) {
        boolean loneFile = surroundings.kind() == SubjectKind.FILE;
        if (!loneFile
                && !LibraryRole.isInterpreter(name)
                && !surroundings.tree().hasPlacelessContext()) {
            return Optional.empty();
        }
        return librariesNamed(name, abi).stream()
                .filter(node -> LibraryRole.isInterpreter(name)
                        || node.origin().placeless()
                        || (loneFile && !node.origin().judged()))
                .findFirst();
    }

    /** The directory that a search path entry of this binary names. */
    public Optional<String> expand(String element, Node binary) {
        return search(abiOf(binary)).system().expand(element, binary.parent().path());
    }

    /** Whether any program could link this library without a search path of its own. */
    public boolean isOnSearchPath(Node library) {
        return isSearched(library.parent(), abiOf(library));
    }

    /** Whether the directory is a default one, or is in ld.so.conf or the library path. */
    public boolean isSearched(Node directory, Abi abi) {
        return searchedDirectories(abi).contains(directory);
    }

    /** The libraries and links with this file name or SONAME in the directories that {@link #isSearched} accepts. */
    public List<Node> librariesOnSearchPath(String name, Abi abi) {
        return searchedDirectories(abi).stream()
                .flatMap(directory ->
                        ofArchitecture(abi, cache.indexOf(directory).named(name)).stream())
                .toList();
    }

    /** The default directories, and those of ld.so.conf and the library path. */
    public Set<Node> searchedDirectories(Abi abi) {
        return searchedDirectories.computeIfAbsent(abi, this::findSearchedDirectories);
    }

    private Set<Node> findSearchedDirectories(Abi abi) {
        return Stream.of(search(abi).system().defaults(), cache.configuredDirectories(abi), libraryPath)
                .flatMap(List::stream)
                .flatMap(path -> surroundings.tree().find(path).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether the loader of any architecture searches this directory. */
    public boolean isSearched(Node directory) {
        return HostArchitecture.KNOWN.stream().anyMatch(architecture -> isSearched(directory, architecture.abi()));
    }

    private LibrarySearch search(Abi abi) {
        return loadables(abi).search();
    }

    private Loadables loadables(Abi abi) {
        return byArchitecture.computeIfAbsent(abi, this::newLoadables);
    }

    private Loadables newLoadables(Abi abi) {
        LibrarySearch search = new LibrarySearch(
                new PathProbe(surroundings.tree(), abi),
                SystemPaths.of(abi, surroundings.tree(), surroundings.kind()),
                cache,
                libraryPath,
                name -> supplied(name, abi),
                this::mayExist);
        return new Loadables(search, () -> loadablesMade++, /* keepsSpelling= */ false);
    }

    /** False spares a search through thousands of RPATHs, but is not worth the listing of a directory. */
    private boolean mayExist(String name) {
        return surroundings.tree().isReadOnDemand()
                || !anywhere.get().filesNamed(PosixPath.name(name)).isEmpty();
    }

    private static Abi abiOf(Node binary) {
        return binary.elf().orElseThrow().abi();
    }
}
