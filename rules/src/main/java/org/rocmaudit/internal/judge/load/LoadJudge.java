package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Surroundings;

/** Decides whether a binary loads: ld.so's search, and then what may be assumed of each miss. */
public final class LoadJudge {

    private final Loader loader;
    private final Architectures architectures;
    private final Misses misses;
    private final Hosts hosts;
    private final BinaryClassifier purposes;
    private final List<String> entryPaths;
    private final List<OpenClDriver> drivers;
    private final Map<Node, String> driverPaths = new HashMap<>();
    private final SymbolBinding symbols;
    private final List<@Nullable ResolvedDependencies> lastWirings = new ArrayList<>();
    private final Map<Integer, List<ResolvedDependencies>> allWirings = new HashMap<>();
    private final Reach reach;
    private final Map<Node, EntryPoint> entries;
    private final Map<Node, Loading> loadings = new HashMap<>();

    /** One start of a binary in full, with a wiring for each object. It is not kept. */
    record Start(Loading loading, Closure closure, List<ResolvedDependencies> dependencies) {}

    public LoadJudge(
            Surroundings surroundings,
            Loader loader,
            Assumptions assumptions,
            Architectures architectures,
            List<EntryPoint> entries) {
        this.loader = loader;
        this.misses = new Misses(loader, assumptions, architectures);
        this.symbols = new SymbolBinding(loader, assumptions);
        this.architectures = architectures;
        this.purposes = new BinaryClassifier(surroundings, loader, assumptions);
        this.entryPaths = entries.stream().map(EntryPoint::path).toList();
        List<OpenClDriver> all = OpenClDriver.in(surroundings, loader);
        reach = new Reach(surroundings.tree(), loader, all);
        this.entries = reach.from(entries);
        drivers = all.stream().filter(driver -> isRoot(driver.list())).toList();
        drivers.forEach(driver -> driver.library().ifPresent(found -> driverPaths.put(found.file(), found.path())));
        hosts = new Hosts(
                surroundings.tree(),
                loader,
                loader.binaries().stream()
                        .filter(binary -> entries.isEmpty() || this.entries.containsKey(binary))
                        .toList(),
                this::closure);
    }

    /** Empty where the whole input is judged. */
    public Collection<EntryPoint> entries() {
        return entries.values();
    }

    /** These and all that they are known to open. */
    public Collection<EntryPoint> reachOf(Collection<EntryPoint> starts) {
        return reach.from(starts).values();
    }

    /** Every path by which an entry was named; several may lead to one file. */
    public List<String> entryPaths() {
        return entryPaths;
    }

    /** Whether the file is judged for its own sake, and not only as something that another loads. */
    public boolean isRoot(Node file) {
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

    /** What it loads by itself, without a host. */
    public Closure closure(Node binary) {
        EntryPoint entry = entries.get(binary);
        return loader.closureWithoutDlopen(
                binary, entry == null ? driverPaths.getOrDefault(binary, binary.path()) : entry.path());
    }

    /** Whether a miss is an error, as opposed to a library that may come from outside the input. */
    public boolean isFault(Need miss) {
        return misses.absence(miss) == Assumptions.Absence.FAULT;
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
                        || misses.absence(driver.name(), driver.list(), driver.abi()) == Assumptions.Absence.FAULT)
                .toList();
    }

    /** The binaries anywhere in the system that define a symbol. */
    public List<Node> definers(Symbols.Reference symbol) {
        return symbols.definers(symbol);
    }

    Start start(Node binary) {
        Start start = judge(closure(binary));
        loadings.putIfAbsent(binary, start.loading());
        return start;
    }

    private Start judge(Closure own) {
        LoadedObject root = own.root();
        if (root.elf().isMusl()) {

            return new Start(Loading.skipped(root.found(), Loading.Skip.MUSL), own, List.of());
        }
        if (architectures.isCargo(root.node())) {
            return new Start(Loading.skipped(root.found(), Loading.Skip.OTHER_ARCHITECTURE), own, List.of());
        }
        if (!isNamed(root.node()) && purposes.isFirmware(root.node())) {
            return new Start(Loading.skipped(root.found(), Loading.Skip.NOT_FOR_LD_SO), own, List.of());
        }
        Start alone = judge(own, null);
        Set<String> names = new LinkedHashSet<>();
        for (LoadFault fault : alone.loading().faults()) {
            if (fault instanceof LoadFault.LibraryMissing missing) {
                names.add(missing.name());
            }
        }
        List<String> lacking = List.copyOf(names);
        // A driver has to load in any program.
        if (lacking.isEmpty() || driverPaths.containsKey(root.node())) {
            return alone;
        }
        Closure host = hosts.of(own, lacking).orElse(null);
        if (host != null) {
            return judge(
                    loader.closureInside(host, root.found()),
                    new Loading.Hosted(host.root().node(), lacking));
        }
        return entries.isEmpty() && purposes.isOptionalPart(own) && !hosts.hasWrongDepth(own)
                ? new Start(alone.loading().awaiting(lacking), own, alone.dependencies())
                : alone;
    }

    private Start judge(Closure closure, Loading.@Nullable Hosted hosted) {
        List<ResolvedDependencies> wired = new ArrayList<>(closure.objects().size());
        List<LoadFault> faults = new ArrayList<>(0);
        Set<String> notSupplied = new TreeSet<>();
        List<Node> unreadable = new ArrayList<>(0);
        for (LoadedObject object : closure.objects()) {
            ResolvedDependencies wiring = wiring(closure, object);
            wired.add(wiring);
            if (!wiring.isPlain()) {
                faults.addAll(wiring.faults());
                notSupplied.addAll(wiring.notSupplied());
                unreadable.addAll(wiring.unreadable());
            }
        }
        faults.addAll(symbols.faults(closure, wired));
        faults.addAll(withoutExecuteBit(closure));
        Loading loading = new Loading(
                closure.root().found(),
                faults,
                GpuLinks.of(closure, wired),
                List.copyOf(notSupplied),
                unreadable,
                hosted,
                null);
        return new Start(loading, closure, wired);
    }

    /** A program that lies where programs do, or that the user has named, is meant to be started. */
    private List<LoadFault> withoutExecuteBit(Closure closure) {
        LoadedObject root = closure.root();
        List<LoadFault> faults = new ArrayList<>(0);
        if (root.elf().kind() == ElfKind.PROGRAM) {
            Node program = root.node();
            if (program.entry().lacksExecuteBit()
                    && (isNamed(program) || BinaryClassifier.liesAmongPrograms(program))) {
                faults.add(new LoadFault.NotExecutable(program));
            }
            Node interpreter = root.elf().interpreter() == null
                    ? null
                    : closure.needs().get(0).file();
            if (interpreter != null && interpreter.entry().lacksExecuteBit()) {
                faults.add(new LoadFault.NotExecutable(interpreter));
            }
        }
        return faults;
    }

    /** Nearly always, a file gets the same libraries in every process. */
    private ResolvedDependencies wiring(Closure closure, LoadedObject object) {
        while (lastWirings.size() <= object.number()) {
            lastWirings.add(null);
        }
        ResolvedDependencies wiring = lastWirings.get(object.number());
        if (wiring == null || !wiring.matches(closure, object)) {
            List<ResolvedDependencies> known = allWirings.computeIfAbsent(object.number(), key -> new ArrayList<>(1));
            wiring = known.stream()
                    .filter(each -> each.matches(closure, object))
                    .findFirst()
                    .orElse(null);
            if (wiring == null) {
                wiring = new ResolvedDependencies(object.node(), closure.linkedBy(object), misses);
                known.add(wiring);
            }
            lastWirings.set(object.number(), wiring);
        }
        return wiring;
    }
}
