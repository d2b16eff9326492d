package org.rocmaudit.internal.slim.closure;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.OpenClDriver;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.slim.closure.ClosureReport.Faults;
import org.rocmaudit.internal.slim.closure.ClosureReport.Library;
import org.rocmaudit.internal.slim.closure.ClosureReport.Place;
import org.rocmaudit.internal.slim.closure.ClosureReport.Root;
import org.rocmaudit.internal.slim.closure.ClosureReport.Status;
import org.rocmaudit.internal.slim.needs.NeededFiles;

/** Works out the closures that {@code closure} shows, and the files that they need. */
public final class ClosureBuilder {
    private final SystemView system;
    private final Loader loader;
    private final List<GpuTarget> gpus;
    private final Set<LoadFault> shownFaults = new HashSet<>();

    public ClosureBuilder(Judge judge, List<GpuTarget> gpus) {
        this.gpus = gpus;
        this.system = judge.system();
        this.loader = system.loader();
    }

    public ClosureReport build(Placement placement, @Nullable Pruned pruned) {
        List<String> paths = system.hasEntryPoints() ? entryBinaries() : topBinaries();
        List<Root> roots = new ArrayList<>();
        paths.forEach(path -> roots.add(root(path)));
        system.loading().missingDrivers().forEach(driver -> roots.add(rootOfMissingDriver(driver)));
        NeededFiles needed = new NeededFiles(system, gpus).addEntries();
        paths.forEach(needed::add);
        Set<Node> nodes = new HashSet<>(needed.nodes());
        if (needed.usesCache()) {
            system.tree().find(FileFacts.LOADER_CACHE).ifPresent(nodes::add);
        }
        // tar would copy a listed directory whole, and creates the parents of a file by itself.
        for (Node file : List.copyOf(nodes)) {
            for (Node above = file.parent(); !above.isRoot(); above = above.parent()) {
                nodes.remove(above);
            }
        }
        List<String> files = nodes.stream()
                .filter(node -> node.origin().judged())
                .map(node -> placement.pathInInput(node.shippedPath()).substring(1))
                .sorted()
                .toList();
        return new ClosureReport(Report.SCHEMA, roots, files, NeededFiles.bytesOf(nodes), pruned);
    }

    private List<String> entryBinaries() {
        List<String> paths = new ArrayList<>();
        for (EntryPoint entry : system.loading().entries()) {
            Node file = entry.file();
            if (file.elf().isPresent() && isShownAsRoot(entry)) {
                paths.add(entry.path());
            } else if (entry.named() && !file.isUnreadable() && file.facts().text() == null) {
                throw new UsageException(entry.path() + " is not a program or shared library");
            }
        }
        return paths;
    }

    /** A plug-in is shown in the closure of the binary that opens it, so it is a root only if it fails. */
    private boolean isShownAsRoot(EntryPoint entry) {
        return entry.named()
                || system.loading().entryPaths().contains(entry.path())
                || (entry.file().isLoadable() && hasUnshownFault(entry.file()));
    }

    /** The binaries that nothing else in the input loads, and any with a fault that those do not show. */
    private List<String> topBinaries() {
        List<Node> own = loader.ownBinaries();
        Set<Node> covered = new HashSet<>();
        List<Node> tops = new ArrayList<>();
        Map<Node, Integer> closureSizes = new HashMap<>();
        Loader.SharedWalk walk = loader.new SharedWalk();
        own.forEach(node -> closureSizes.put(
                node, walk.closureAtRunTime(node, node.path()).objects().size()));
        // Largest closure first, so that one of several libraries that load each other becomes a root.
        for (Node binary : own.stream()
                .sorted(Comparator.comparingInt(node -> -closureSizes.getOrDefault(node, 0)))
                .toList()) {
            if (!covered.contains(binary) || hasUnshownFault(binary)) {
                tops.add(binary);
                shownFaults.addAll(system.loading().of(binary).faults());
                loader.closureAtRunTime(binary, binary.path()).objects().forEach(object -> covered.add(object.node()));
            }
        }
        return tops.stream().map(Node::path).sorted().toList();
    }

    private boolean hasUnshownFault(Node binary) {
        return !shownFaults.containsAll(system.loading().of(binary).faults());
    }

    private Root root(String path) {
        Node binary = system.tree().find(path).orElseThrow();
        long size = binary.entry().size();
        Loading loading = system.loading().of(binary);
        if (loading.skip() != null) {
            return new Root(path, size, false, List.of(), 0, size, Faults.NONE);
        }
        Closure closure = loader.closureAsPrinted(binary, path);
        Set<Node> linked = loader.closureWithoutDlopen(binary, path).objects().stream()
                .map(LoadedObject::node)
                .collect(Collectors.toSet());
        List<Library> libraries = new ArrayList<>();
        for (Need request : closure.needs()) {
            boolean atRunTime = !linked.contains(request.requester().node())
                    || !closure.linkedBy(request.requester()).contains(request);
            LoadedObject provider = request.provider();
            libraries.add(
                    provider == null
                            ? missingLibrary(request, atRunTime, loading.hosted())
                            : foundLibrary(request, provider, atRunTime));
        }
        long bytes = NeededFiles.bytesOf(new NeededFiles(system, gpus).add(path).nodes());
        int loaded = closure.dependencies().size();
        return new Root(closure.root().found().path(), size, true, libraries, loaded, bytes, faults(loading));
    }

    private Root rootOfMissingDriver(OpenClDriver driver) {
        String path = driver.icdFile().path();
        Library missing = new Library(
                driver.name(),
                path,
                Status.MISSING,
                new Place(null, null, null, 0),
                false,
                described(loader.explainDlopen(driver.name(), driver.abi())),
                List.of());
        long size = driver.icdFile().entry().size();
        return new Root(path, size, true, List.of(missing), 0, size, Faults.NONE);
    }

    private static List<String> described(List<Attempt> tried) {
        return tried.stream()
                .map(attempt -> attempt.via().label() + " " + attempt.describe())
                .toList();
    }

    private static Faults faults(Loading loading) {
        List<ClosureReport.UndefinedSymbol> symbols = new ArrayList<>();
        List<String> unloadable = new ArrayList<>();
        for (LoadFault fault : loading.faults()) {
            if (fault instanceof LoadFault.SymbolsUndefined undefined) {
                Node library = undefined.library();
                for (Symbols.Reference symbol : undefined.symbols()) {
                    Symbols.Version version = symbol.version();
                    symbols.add(new ClosureReport.UndefinedSymbol(
                            symbol.name(),
                            version == null ? null : version.name(),
                            fault.file().path(),
                            library == null ? null : library.path()));
                }
            } else if (!(fault instanceof LoadFault.LibraryMissing || fault instanceof LoadFault.VersionsMissing)) {
                unloadable.add(fault.describe());
            }
        }
        return new Faults(symbols, unloadable);
    }

    private Library missingLibrary(Need request, boolean atRunTime, Loading.@Nullable HostDependency hosted) {
        boolean hostIsElsewhere = hosted != null && hosted.host() == null;
        Status status = system.loading().isFault(request) && !hostIsElsewhere ? Status.MISSING : Status.EXTERNAL;
        String host = null;
        if (hosted != null && hosted.host() != null && hosted.names().contains(request.name())) {
            status = Status.FROM_HOST;
            host = hosted.host().path();
        }
        String neededBy = request.requester().found().path();
        List<String> tried = described(loader.explain(request));
        return new Library(
                request.name(), neededBy, status, new Place(null, null, host, 0), atRunTime, tried, List.of());
    }

    private static Library foundLibrary(Need request, LoadedObject provider, boolean atRunTime) {
        Attempt found = provider.found();
        String via = found.via().label()
                + (found.via() == Via.RPATH || found.via() == Via.RUNPATH ? " " + found.element() : "");
        Place place = new Place(
                found.path(),
                provider.node().path(),
                via,
                provider.node().entry().size());
        String neededBy = request.requester().found().path();
        Status status = request.loadsProvider() ? Status.LOADED : Status.REUSED;
        return new Library(request.name(), neededBy, status, place, atRunTime, List.of(), request.missingVersions());
    }
}
