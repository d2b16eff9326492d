package org.rocmaudit.internal.slim.closure;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.judge.Judge;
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
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.slim.needs.NeededFiles;

/** Works out the closures that {@code closure} shows, and the files that they need. */
public final class ClosureBuilder {
    private final Judge judge;
    private final Loader loader;
    private final List<GpuTarget> gpus;

    private final Set<LoadFault> shownFaults = new HashSet<>();

    public ClosureBuilder(Judge judge, List<GpuTarget> gpus) {
        this.gpus = gpus;
        this.judge = judge;
        this.loader = judge.system().loader();
    }

    /** Without entry points, the roots are the binaries that nothing else in the input loads, and any that fail. */
    public ClosureReport build(Placement placement, @Nullable Pruned pruned) {
        List<String> paths = judge.system().hasEntryPoints()
                ? judge.system().loading().entries().stream()
                        .filter(this::isShownAsRoot)
                        .flatMap(ClosureBuilder::binaryAt)
                        .toList()
                : topBinaries();
        List<ClosureReport.Root> roots = Stream.concat(
                        paths.stream().map(this::root),
                        judge.system().loading().missingDrivers().stream().map(this::withoutLibrary))
                .toList();
        NeededFiles needed = new NeededFiles(judge.system(), gpus).addEntries();
        paths.forEach(needed::add);
        Set<Node> nodes = new HashSet<>(needed.nodes());
        if (needed.usesCache()) {
            judge.audit().subject().tree().find("/etc/ld.so.cache").ifPresent(nodes::add);
        }
        // tar would copy a directory whole. One that has to exist does so once anything in it is copied.
        for (Node file : List.copyOf(nodes)) {
            for (Node above = file.parent(); !above.isRoot(); above = above.parent()) {
                nodes.remove(above);
            }
        }
        List<String> files = nodes.stream()
                .filter(node -> node.origin().judged())
                .map(node -> placement.unplaced(node.shippedPath()).substring(1))
                .sorted()
                .toList();
        return new ClosureReport(Report.SCHEMA, roots, files, NeededFiles.bytesOf(nodes), pruned);
    }

    /** A plug-in is in its opener's closure already. */
    private boolean isShownAsRoot(EntryPoint entry) {
        return entry.named()
                || judge.system().loading().entryPaths().contains(entry.path())
                || (entry.file().elf().filter(ElfFacts::isLoadable).isPresent() && failsByItself(entry.file()));
    }

    private List<String> topBinaries() {
        List<Node> own = loader.binaries().stream()
                .filter(node -> node.origin().judged())
                .toList();
        Set<Node> covered = new HashSet<>();
        List<Node> tops = new ArrayList<>();
        Map<Node, Integer> sizes = new HashMap<>();
        own.forEach(node -> sizes.put(
                node, loader.closureAtRunTime(node, node.path()).objects().size()));
        // Largest first, so that of libraries that load each other one remains.
        for (Node binary : own.stream()
                .sorted(Comparator.comparingInt(node -> -sizes.getOrDefault(node, 0)))
                .toList()) {
            if (!covered.contains(binary) || failsByItself(binary)) {
                tops.add(binary);
                shownFaults.addAll(judge.system().loading().of(binary).faults());
                loader.closureAtRunTime(binary, binary.path()).objects().forEach(object -> covered.add(object.node()));
            }
        }
        return tops.stream().map(Node::path).sorted().toList();
    }

    private boolean failsByItself(Node binary) {
        return !shownFaults.containsAll(judge.system().loading().of(binary).faults());
    }

    private static Stream<String> binaryAt(EntryPoint entry) {
        if (entry.file().elf().isEmpty()
                && entry.named()
                && !entry.file().isUnreadable()
                && entry.file().facts().text() == null) {
            throw new UsageException(entry.path() + " is no program or shared library");
        }
        return entry.file().elf().stream().map(elf -> entry.path());
    }

    private ClosureReport.Root root(String path) {
        Lookup lookup = judge.audit().subject().tree().resolve(path);
        Node binary = requireNonNull(lookup.node());
        Loading loading = judge.system().loading().of(binary);
        if (loading.skip() != null) {
            return new ClosureReport.Root(
                    path,
                    binary.entry().size(),
                    false,
                    List.of(),
                    0,
                    binary.entry().size(),
                    ClosureReport.Faults.NONE);
        }
        Closure closure = loader.closureAsPrinted(binary, path);
        Set<Node> linked = loader.closureWithoutDlopen(binary, path).objects().stream()
                .map(LoadedObject::node)
                .collect(Collectors.toSet());
        List<ClosureReport.Library> libraries = new ArrayList<>();
        for (Need request : closure.needs()) {
            boolean opened = !linked.contains(request.requester().node())
                    || !closure.linkedBy(request.requester()).contains(request);
            libraries.add(describe(request, opened, loading.hosted()));
        }
        long bytes = NeededFiles.bytesOf(
                new NeededFiles(judge.system(), gpus).add(path).nodes());
        return new ClosureReport.Root(
                closure.root().found().path(),
                binary.entry().size(),
                true,
                libraries,
                closure.dependencies().size(),
                bytes,
                faults(loading));
    }

    private ClosureReport.Root withoutLibrary(OpenClDriver driver) {
        String path = driver.list().path();
        ClosureReport.Library missing = new ClosureReport.Library(
                driver.name(),
                path,
                ClosureReport.Status.MISSING,
                new ClosureReport.Place(null, null, null, 0),
                false,
                described(loader.explainOpening(driver.name(), driver.abi())),
                List.of());
        long size = driver.list().entry().size();
        return new ClosureReport.Root(path, size, true, List.of(missing), 0, size, ClosureReport.Faults.NONE);
    }

    private static List<String> described(List<Attempt> tried) {
        return tried.stream()
                .map(attempt -> attempt.via().label() + " " + attempt.describe())
                .toList();
    }

    private static ClosureReport.Faults faults(Loading loading) {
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
        return new ClosureReport.Faults(symbols, unloadable);
    }

    private ClosureReport.Library describe(Need request, boolean opened, Loading.@Nullable Hosted hosted) {
        String neededBy = request.requester().found().path();
        LoadedObject provider = request.provider();
        if (provider == null) {
            ClosureReport.Status status =
                    judge.system().loading().isFault(request) && (hosted == null || hosted.host() != null)
                            ? ClosureReport.Status.MISSING
                            : ClosureReport.Status.EXTERNAL;
            String host =
                    hosted != null && hosted.host() != null && hosted.names().contains(request.name())
                            ? hosted.host().path()
                            : null;
            List<String> tried = described(loader.explain(request));
            return new ClosureReport.Library(
                    request.name(),
                    neededBy,
                    host == null ? status : ClosureReport.Status.FROM_HOST,
                    new ClosureReport.Place(null, null, host, 0),
                    opened,
                    tried,
                    List.of());
        }
        Attempt found = provider.found();
        boolean first = request.loadsProvider();
        String via = found.via().label()
                + (found.via() == Via.RPATH || found.via() == Via.RUNPATH ? " " + found.element() : "");
        return new ClosureReport.Library(
                request.name(),
                neededBy,
                first ? ClosureReport.Status.LOADED : ClosureReport.Status.REUSED,
                new ClosureReport.Place(
                        found.path(),
                        provider.node().path(),
                        via,
                        provider.node().entry().size()),
                opened,
                List.of(),
                request.missingVersions());
    }
}
