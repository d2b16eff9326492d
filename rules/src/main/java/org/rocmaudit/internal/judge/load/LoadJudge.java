package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;

/**
 * Decides whether each binary loads. It takes the closure from the {@link Loader}, checks the libraries, versions and
 * symbols in it, and excuses the missing libraries that a host process or another package may supply.
 */
public final class LoadJudge {

    private final Loader loader;
    private final Architectures architectures;
    private final MissingLibraries missingLibraries;
    private final PluginHosts hosts;
    private final BinaryClassifier classifier;
    private final List<String> entryPaths;
    private final List<OpenClDriver> drivers;
    private final Map<Node, String> driverPaths = new HashMap<>();
    private final SymbolBinding symbols;
    private final DlopenFaults dlopenFaults;
    private final Predicate<Node> neverOpened;
    // Caches by LoadedObject.number(): how the file's dependencies resolved last time, and in every way so far.
    private final List<@Nullable ResolvedDependencies> lastResolved = new ArrayList<>();
    private final Map<Integer, List<ResolvedDependencies>> allResolved = new HashMap<>();
    private final EntryPointExpander expander;
    private final Map<Node, EntryPoint> entries;
    private final List<Node> judgedFiles;
    private final List<Node> judgedBinaries;
    private final Map<Node, Loading> loadings = new HashMap<>();

    /**
     * A verdict with the detail behind it, which is too large to cache.
     *
     * @param dependencies one for each object of the closure, in the same order; none if the binary is skipped
     */
    record DetailedLoading(Loading loading, Closure closure, List<ResolvedDependencies> dependencies) {}

    /** {@code neverOpened} tells the libraries for other vendors and releases, which nothing judges unless it loads them. */
    public LoadJudge(
            Surroundings surroundings,
            Loader loader,
            Assumptions assumptions,
            Architectures architectures,
            Owners owners,
            List<EntryPoint> entries,
            Predicate<Node> neverOpened) {
        this.loader = loader;
        this.neverOpened = neverOpened;
        this.dlopenFaults = new DlopenFaults(loader);
        this.missingLibraries = new MissingLibraries(loader, assumptions, architectures);
        this.symbols = new SymbolBinding(loader, assumptions, new PythonHost(surroundings.tree(), loader, owners));
        this.architectures = architectures;
        this.classifier = new BinaryClassifier(surroundings, loader, assumptions);
        this.entryPaths = entries.stream().map(EntryPoint::path).toList();
        FileTree tree = surroundings.tree();
        expander = new EntryPointExpander(tree, loader, architectures);
        this.entries = expander.from(entries);
        judgedFiles = tree.readAhead(
                entries.isEmpty()
                        ? tree.root().judgedDescendants()
                        : this.entries.keySet().stream()
                                .sorted(Node.IN_TREE_ORDER)
                                .toList());
        judgedBinaries = judgedFiles.stream().filter(Node::isLoadable).toList();
        drivers = tree.childrenOf(FileFacts.OPENCL_VENDORS).stream()
                .filter(this::isRoot)
                .flatMap(file -> OpenClDriver.of(file, tree, loader, architectures).stream())
                .toList();
        for (OpenClDriver driver : drivers) {
            driver.library().ifPresent(found -> driverPaths.put(found.file(), found.path()));
        }
        hosts = new PluginHosts(tree, loader, this::possibleHosts, this::closure);
    }

    /** The binaries in whose process a plug-in may be opened: the entry points, or without those any. */
    public List<Node> possibleHosts() {
        return entries.isEmpty() ? loader.binaries() : judgedBinaries;
    }

    /** All that {@link #isJudged} accepts, in path order. */
    public List<Node> judgedFiles() {
        return judgedFiles;
    }

    /** The programs and libraries among those. */
    public List<Node> judgedBinaries() {
        return judgedBinaries;
    }

    /** The user's entry points and all that they are known to open. Empty if the whole input is judged. */
    public Collection<EntryPoint> entries() {
        return entries.values();
    }

    /** The given entry points and all that they are known to open. */
    public Collection<EntryPoint> withOpenedFiles(Collection<EntryPoint> starts) {
        return expander.from(starts).values();
    }

    /** Every path by which an entry was named; several may lead to one file. */
    public List<String> entryPaths() {
        return entryPaths;
    }

    /** Whether the file is judged for its own sake, and not only as something that another loads. */
    public boolean isRoot(Node file) {
        return isJudged(file) && (!neverOpened.test(file) || isNamed(file));
    }

    /** Whether the file is no mere context, and is among the entry points if there are any. */
    public boolean isJudged(Node file) {
        return entries.isEmpty() ? file.origin().judged() : entries.containsKey(file);
    }

    public boolean isNamed(Node file) {
        EntryPoint entry = entries.get(file);
        return entry != null && entry.named();
    }

    public boolean isForeign(ElfFacts elf) {
        return architectures.isForeign(elf.abi());
    }

    public Loading of(Node binary) {
        Loading known = loadings.get(binary);
        return known != null ? known : start(binary).loading();
    }

    /** The libraries that the binary finds by itself, outside any host process. */
    public Closure closure(Node binary) {
        EntryPoint entry = entries.get(binary);
        return loader.closureWithoutDlopen(
                binary, entry == null ? driverPaths.getOrDefault(binary, binary.path()) : entry.path());
    }

    /** Whether a miss is an error, as opposed to a library that may come from outside the input. */
    public boolean isFault(Need miss) {
        return missingLibraries.absence(miss) == Assumptions.Absence.FAULT;
    }

    public boolean isOpenClDriver(Node library) {
        return driverPaths.containsKey(library);
    }

    public List<OpenClDriver> drivers() {
        return drivers;
    }

    /** The OpenCL drivers whose library is not found, and cannot come from outside the input. */
    public List<OpenClDriver> missingDrivers() {
        return drivers.stream()
                .filter(driver -> driver.library().isEmpty()
                        && loader.unreadableNamed(driver.name()).isEmpty())
                .filter(driver -> driver.end() != null
                        || missingLibraries.absence(driver.name(), driver.icdFile(), driver.abi())
                                == Assumptions.Absence.FAULT)
                .toList();
    }

    /** The binaries anywhere in the system that define a symbol. */
    public List<Node> definers(Symbols.Reference symbol) {
        return symbols.definers(symbol);
    }

    DetailedLoading start(Node binary) {
        DetailedLoading start = judgeBinary(closure(binary));
        loadings.putIfAbsent(binary, start.loading());
        return start;
    }

    private DetailedLoading judgeBinary(Closure closure) {
        LoadedObject root = closure.root();
        Loading.Skip skip = reasonToSkip(root);
        if (skip != null) {
            return new DetailedLoading(Loading.skipped(root.found(), skip), closure, List.of());
        }
        DetailedLoading alone = judgeClosure(closure, null);
        List<String> missing = missingLibraries(alone.loading());
        List<String> notFound = Stream.concat(missing.stream(), alone.loading().uncached().stream())
                .toList();
        // An OpenCL driver has to load in any program, so it cannot rely on a host.
        if (notFound.isEmpty() || isOpenClDriver(root.node())) {
            return alone;
        }
        Closure host = hosts.of(closure, notFound).orElse(null);
        if (host != null) {
            return judgeClosure(
                    loader.closureInside(host, root.found()),
                    new Loading.HostDependency(host.root().node(), notFound));
        }
        if (!missing.isEmpty()
                && entries.isEmpty()
                && classifier.isOptionalPart(closure)
                && !hosts.hasWrongDepth(closure)) {
            return new DetailedLoading(alone.loading().withHostElsewhere(missing), closure, alone.dependencies());
        }
        return alone;
    }

    private Loading.@Nullable Skip reasonToSkip(LoadedObject root) {
        if (root.elf().isMusl()) {
            return Loading.Skip.MUSL;
        }
        if (architectures.isDataOnly(root.node())) {
            return Loading.Skip.OTHER_ARCHITECTURE;
        }
        return !isNamed(root.node()) && classifier.isFirmware(root.node()) ? Loading.Skip.NOT_FOR_LD_SO : null;
    }

    private static List<String> missingLibraries(Loading loading) {
        Set<String> names = new LinkedHashSet<>();
        for (LoadFault fault : loading.faults()) {
            if (fault instanceof LoadFault.LibraryMissing missing) {
                names.add(missing.name());
            }
        }
        return List.copyOf(names);
    }

    private DetailedLoading judgeClosure(Closure closure, Loading.@Nullable HostDependency hosted) {
        List<ResolvedDependencies> dependencies =
                new ArrayList<>(closure.objects().size());
        List<LoadFault> faults = new ArrayList<>(0);
        List<String> uncached = new ArrayList<>(0);
        Set<String> notSupplied = new TreeSet<>();
        List<Node> unreadable = new ArrayList<>(0);
        for (LoadedObject object : closure.objects()) {
            ResolvedDependencies resolved = resolve(closure, object);
            dependencies.add(resolved);
            if (object.found().via() == Via.STALE_CACHE) {
                uncached.add(object.node().sonameOrName());
            }
            if (!resolved.isUnremarkable()) {
                faults.addAll(resolved.faults());
                notSupplied.addAll(resolved.notSupplied());
                unreadable.addAll(resolved.unreadable());
            }
        }
        faults.addAll(symbols.faults(closure, dependencies));
        faults.addAll(executeBitFaults(closure));
        faults.addAll(dlopenFaults.of(closure, isOpenClDriver(closure.root().node())));
        Loading loading = new Loading(
                closure.root().found(),
                faults,
                GpuLinks.of(closure, dependencies),
                uncached,
                List.copyOf(notSupplied),
                unreadable,
                hosted,
                null);
        return new DetailedLoading(loading, closure, dependencies);
    }

    /**
     * A program needs its execute bit only if it is meant to be started: it is an entry point, or lies in a directory
     * such as bin. Its interpreter always needs one.
     */
    private List<LoadFault> executeBitFaults(Closure closure) {
        LoadedObject root = closure.root();
        List<LoadFault> faults = new ArrayList<>(0);
        if (root.elf().kind() == ElfKind.PROGRAM) {
            Node program = root.node();
            if (program.entry().lacksExecuteBit()
                    && (isNamed(program) || BinaryClassifier.liesAmongPrograms(program))) {
                faults.add(new LoadFault.NotExecutable(program));
            }
            // The first request of a closure is that for the interpreter.
            Node interpreter = root.elf().interpreter() == null
                    ? null
                    : closure.needs().get(0).file();
            if (interpreter != null && interpreter.entry().lacksExecuteBit()) {
                faults.add(new LoadFault.NotExecutable(interpreter));
            }
        }
        return faults;
    }

    /** A file nearly always gets the same libraries in every process, so the last result is tried first. */
    private ResolvedDependencies resolve(Closure closure, LoadedObject object) {
        while (lastResolved.size() <= object.number()) {
            lastResolved.add(null);
        }
        ResolvedDependencies resolved = lastResolved.get(object.number());
        if (resolved == null || !resolved.matches(closure, object)) {
            List<ResolvedDependencies> known = allResolved.computeIfAbsent(object.number(), key -> new ArrayList<>(1));
            resolved = known.stream()
                    .filter(each -> each.matches(closure, object))
                    .findFirst()
                    .orElse(null);
            if (resolved == null) {
                resolved = new ResolvedDependencies(object.node(), closure.linkedBy(object), missingLibraries);
                known.add(resolved);
            }
            lastResolved.set(object.number(), resolved);
        }
        return resolved;
    }
}
