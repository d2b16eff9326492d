package org.rocmaudit.internal.judge.load;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.subject.Assumptions;

/**
 * Finds undefined symbols. A symbol that a file's direct dependencies do not define is looked up in the whole process.
 * It is reported only if it is certain to stay undefined, since a library that was not supplied, or the host of a
 * plug-in, may define it.
 */
final class SymbolBinding {
    /** The runtimes that any host of a ROCm plug-in is taken to have loaded. */
    private static final Set<String> IN_EVERY_HOST = Set.of("libamdhip64", "libhiprtc", "libhsa-runtime64");

    private final Loader loader;
    private final Assumptions assumptions;
    private final PythonHost python;
    private final Map<String, List<Node>> definers = new HashMap<>();
    private final IdentityHashMap<Symbols.Reference, Node> lastDefiners = new IdentityHashMap<>();
    private final Map<Node, Boolean> loadedByHosts = new HashMap<>();
    private final Map<LoadFault, LoadFault> internedFaults = new HashMap<>();

    SymbolBinding(Loader loader, Assumptions assumptions, PythonHost python) {
        this.loader = loader;
        this.assumptions = assumptions;
        this.python = python;
    }

    /** The binaries anywhere in the system that define a symbol, context included. */
    List<Node> definers(Symbols.Reference symbol) {
        return definers.computeIfAbsent(symbol.toString(), key -> {
            List<Node> found = new ArrayList<>(1);
            for (Node binary : loader.binaries()) {
                if (requireNonNull(binary.facts().elf()).linkage().symbols().defines(symbol)) {
                    found.add(binary);
                }
            }
            return found;
        });
    }

    /** Whether the library is meant for dlopen, not for linking. Its host may then be in another package. */
    private boolean isPlugIn(Node library) {
        return !library.name().startsWith("lib")
                || (assumptions.isDebianPackageFile(library) && !loader.isOnSearchPath(library));
    }

    /** Whether some program or Python module in the input loads this library. */
    private boolean isLoadedByAHost(Node library) {
        return loadedByHosts.computeIfAbsent(
                library,
                key -> loader.binaries().stream()
                        .filter(host -> host.elf().orElseThrow().canHostPlugins(host.name()))
                        .anyMatch(host -> loader.closure(host).objects().stream()
                                .anyMatch(object -> object.node().equals(library))));
    }

    /** {@code dependencies} has one element for each object of the closure. */
    List<LoadFault> faults(Closure closure, List<ResolvedDependencies> dependencies) {
        List<LoadFault> faults = new ArrayList<>(0);
        Scope scope = null;
        for (ResolvedDependencies resolved : dependencies) {
            if (resolved.isUnremarkable()
                    || (resolved.unbound().isEmpty()
                            && resolved.unlinkedVersionSources().isEmpty())) {
                continue;
            }
            if (scope == null) {
                scope = new Scope(closure);
            }
            for (LoadFault fault : scope.faults(resolved)) {
                faults.add(internedFaults.computeIfAbsent(fault, same -> same));
            }
        }
        return faults;
    }

    /** The lookup scope of one process: the files that it has loaded, and the names of the libraries that it misses. */
    private final class Scope {
        private final Closure closure;
        private final boolean isProgram;
        private final boolean isPythonModule;
        private final Set<Entry> files = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Set<String> missing = new HashSet<>();
        private @Nullable Map<String, Attempt> byName;

        Scope(Closure closure) {
            this.closure = closure;
            isProgram = closure.root().elf().kind() == ElfKind.PROGRAM;
            isPythonModule = PythonHost.isModule(closure.root().node());
            closure.objects().forEach(object -> files.add(object.node().entry()));
            closure.misses().forEach(miss -> missing.add(miss.name()));
        }

        List<LoadFault> faults(ResolvedDependencies resolved) {
            Node file = resolved.file();
            Map<Optional<Node>, List<Symbols.Reference>> byLibrary = new LinkedHashMap<>();
            for (Symbols.Reference symbol : resolved.unbound()) {
                if (isCertainlyUndefined(symbol, file)) {
                    byLibrary
                            .computeIfAbsent(owner(symbol), key -> new ArrayList<>())
                            .add(symbol);
                }
            }
            List<LoadFault> faults = new ArrayList<>();
            byLibrary.forEach((library, symbols) -> {
                symbols.sort(Comparator.comparing(Symbols.Reference::toString));
                faults.add(new LoadFault.SymbolsUndefined(file, List.copyOf(symbols), library.orElse(null)));
            });
            for (String name : resolved.unlinkedVersionSources()) {
                if (isNeverLoaded(name)) {
                    faults.add(
                            new LoadFault.Unloadable(
                                    file,
                                    "it needs symbol versions from " + name + ", which is not loaded",
                                    "link it against " + name
                                            + ", which its DT_NEEDED entries lack; 'patchelf --remove-needed' has this effect"));
                }
            }
            return faults;
        }

        private boolean isCertainlyUndefined(Symbols.Reference symbol, Node user) {
            if (SymbolOwners.isOwnBundle(symbol.name())
                    || isScopeComplete(symbol, user)
                    || belongsToUnloadedRocmLibrary(symbol)) {
                return !isDefined(symbol, user);
            }
            if ((isKernelStub(symbol) || isBeyondPython(symbol))
                    && !isDefined(symbol, user)
                    && noHostDefines(symbol, user)) {
                return true;
            }
            // Otherwise only a symbol that belongs to a loaded library can be certain. Few do, so that is tested first.
            Node library = owner(symbol).orElse(null);
            return library != null && !isDefined(symbol, user) && cannotBeElsewhere(symbol, library);
        }

        /** The compiler makes a stub for each kernel, by which the host launches it. No system or ROCm library has one for others. */
        private boolean isKernelStub(Symbols.Reference symbol) {
            return symbol.name().contains("__device_stub__") && missing.stream().allMatch(LibraryRole::isKnown);
        }

        /** Whether the root is a Python module, and neither the interpreter nor a library that is left to the system has the symbol. */
        private boolean isBeyondPython(Symbols.Reference symbol) {
            return isPythonModule
                    && symbol.version() == null
                    && !PythonHost.isOwnSymbol(symbol.name())
                    && missing.stream().allMatch(LibraryRole.VERSIONED::includes);
        }

        private boolean noHostDefines(Symbols.Reference symbol, Node user) {
            if (!isPythonModule) {
                // A program may link the library that has the kernel, beside the one that launches it.
                return definers(symbol).stream().noneMatch(SymbolBinding.this::isLoadedByAHost);
            }
            boolean hasEveryLibrary = missing.isEmpty()
                    && loader.findForDlopen("libc.so.6", closure.root().elf().abi()) != null;
            return (hasEveryLibrary || !PythonHost.mayBeOfTheSystem(symbol.name(), user))
                    && python.lendersTo(closure.root().node())
                            .noneMatch(lender -> lender.elf()
                                    .orElseThrow()
                                    .linkage()
                                    .symbols()
                                    .defines(symbol));
        }

        /** Whether the root is a program, which has no host, and no missing library could define the symbol. */
        private boolean isScopeComplete(Symbols.Reference symbol, Node user) {
            return isProgram && (missing.isEmpty() || (symbol.version() == null && onlyVersionedAreMissing(user)));
        }

        /** Whether the symbol belongs to a ROCm library that neither this process nor a host of it loads. */
        private boolean belongsToUnloadedRocmLibrary(Symbols.Reference symbol) {
            String stem =
                    symbol.version() == null ? SymbolOwners.of(symbol.name()).orElse(null) : null;
            // No system library defines a symbol of ROCm, so those may be missing.
            if (stem == null
                    || !missing.stream().allMatch(LibraryRole.SYSTEM::includes)
                    || owner(symbol).isPresent()) {
                return false;
            }
            return isProgram || !hostMayLoad(stem, symbol);
        }

        private boolean hostMayLoad(String stem, Symbols.Reference symbol) {
            return IN_EVERY_HOST.contains(stem)
                    || isPlugIn(closure.root().node())
                    || definers(symbol).stream().anyMatch(SymbolBinding.this::isLoadedByAHost);
        }

        /**
         * Whether the user is the program itself, and only glibc's and GCC's libraries are missing. The linker gave a
         * version to every symbol that the program takes from those, so they cannot supply one without a version.
         */
        private boolean onlyVersionedAreMissing(Node user) {
            Linkage linkage = closure.root().elf().linkage();
            return user.equals(closure.root().node())
                    && linkage.versionsNeeded().containsKey("libc.so.6")
                    && missing.stream().allMatch(LibraryRole.VERSIONED::includes);
        }

        private boolean isDefined(Symbols.Reference symbol, Node user) {
            // The file that defined the symbol in the previous process is usually in this one too.
            Node lastDefiner = lastDefiners.get(symbol);
            if (lastDefiner != null && files.contains(lastDefiner.entry())) {
                return true;
            }
            for (LoadedObject object : closure.objects()) {
                if (!object.node().isSameFile(user)
                        && object.elf().linkage().symbols().defines(symbol)) {
                    lastDefiners.put(symbol, object.node());
                    return true;
                }
            }
            return loader.preloads().before(closure.root().node()).values().stream()
                    .anyMatch(preload -> preload.file()
                            .elf()
                            .orElseThrow()
                            .linkage()
                            .symbols()
                            .defines(symbol));
        }

        /** The loaded library that should define the symbol, going by the symbol's version or else by its name. */
        private Optional<Node> owner(Symbols.Reference symbol) {
            Symbols.Version version = symbol.version();
            if (version != null && version.library() != null) {
                return Optional.ofNullable(byName().get(version.library())).map(Attempt::file);
            }
            return SymbolOwners.of(symbol.name())
                    .flatMap(stem -> byName().entrySet().stream()
                            .filter(named -> named.getKey().contains(stem)
                                    && LibraryRole.stem(named.getKey()).equals(stem))
                            .filter(named -> named.getValue().via() != Via.ROOT)
                            .min(Map.Entry.comparingByKey())
                            .map(named -> named.getValue().file()));
        }

        private Map<String, Attempt> byName() {
            if (byName == null) {
                byName = closure.byName();
            }
            return byName;
        }

        /** Whether no missing library and no host could define a symbol that its own library lacks. */
        private boolean cannotBeElsewhere(Symbols.Reference symbol, Node library) {
            if (symbol.version() != null) {
                // glibc moves symbols between its libraries and keeps their versions.
                return missing.isEmpty() || !LibraryRole.SYSTEM.includes(library.name());
            }
            boolean hostMayDefine =
                    !isProgram && definers(symbol).stream().anyMatch(definer -> !LibraryRole.isKnown(definer.name()));
            return !hostMayDefine && missing.stream().allMatch(LibraryRole::isKnown);
        }

        /**
         * Whether nothing loads a library from which a file needs symbol versions. An assertion in ld.so then fails.
         * Tools that rename or drop a DT_NEEDED entry leave such files behind.
         */
        private boolean isNeverLoaded(String name) {
            boolean mayBeLoaded = byName().containsKey(name)
                    || missing.contains(name)
                    || LibraryRole.SYSTEM.includes(name)
                    || !missing.stream().allMatch(LibraryRole.SYSTEM::includes);
            if (mayBeLoaded) {
                return false;
            }
            return isProgram
                    || loader.binaries().stream()
                            .noneMatch(host ->
                                    host.elf().orElseThrow().linkage().needed().contains(name));
        }
    }
}
