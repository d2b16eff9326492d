package org.rocmaudit.internal.judge.load;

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
 * Binds the symbols that a file's own libraries do not define, in the scope of one whole process. It reports only what
 * is certain: a plug-in may take any other symbol from its host.
 */
final class SymbolBinding {
    private static final Set<String> IN_EVERY_HOST = Set.of("libamdhip64", "libhiprtc", "libhsa-runtime64");

    private final Loader loader;
    private final Assumptions assumptions;
    private final Map<String, List<Node>> definers = new HashMap<>();
    private final IdentityHashMap<Symbols.Reference, Node> lastDefiners = new IdentityHashMap<>();
    private final Map<Node, Boolean> loadedByHosts = new HashMap<>();
    private final Map<LoadFault, LoadFault> shared = new HashMap<>();

    SymbolBinding(Loader loader, Assumptions assumptions) {
        this.loader = loader;
        this.assumptions = assumptions;
    }

    /** The binaries anywhere in the system that define a symbol, context included. */
    List<Node> definers(Symbols.Reference symbol) {
        return definers.computeIfAbsent(symbol.toString(), key -> {
            List<Node> found = new ArrayList<>(1);
            for (Node binary : loader.binaries()) {
                if (ResolvedDependencies.symbolsOf(binary).defines(symbol)) {
                    found.add(binary);
                }
            }
            return found;
        });
    }

    /** Its host may be in another package, and may open the library for it. Others are meant to be linked. */
    private boolean isPlugIn(Node library) {
        return !library.name().startsWith("lib")
                || (assumptions.isPackagesOwn(library) && !loader.isOnSearchPath(library));
    }

    private boolean mayBeInAHost(Node definer) {
        return loadedByHosts.computeIfAbsent(
                definer,
                key -> loader.binaries().stream()
                        .filter(host -> host.elf().orElseThrow().mayHost(host.name()))
                        .anyMatch(host -> loader.closure(host).objects().stream()
                                .anyMatch(object -> object.node().equals(definer))));
    }

    /** There is one wiring for each object of the closure. */
    List<LoadFault> faults(Closure closure, List<ResolvedDependencies> wirings) {
        List<LoadFault> faults = new ArrayList<>(0);
        Scope scope = null;
        for (ResolvedDependencies wiring : wirings) {
            if (!wiring.isPlain()
                    && !(wiring.unbound().isEmpty()
                            && wiring.unlinkedVersionSources().isEmpty())) {
                scope = scope == null ? new Scope(closure) : scope;
                scope.faults(wiring).forEach(fault -> faults.add(shared.computeIfAbsent(fault, same -> same)));
            }
        }
        return faults;
    }

    /** One process. */
    private final class Scope {
        private final Closure closure;
        private final boolean program;
        private final Set<Entry> files = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Set<String> missing = new HashSet<>();
        private @Nullable Map<String, Attempt> byName;

        Scope(Closure closure) {
            this.closure = closure;
            program = closure.root().elf().kind() == ElfKind.PROGRAM;
            closure.objects().forEach(object -> files.add(object.node().entry()));
            closure.misses().forEach(miss -> missing.add(miss.name()));
        }

        List<LoadFault> faults(ResolvedDependencies wiring) {
            Map<Optional<Node>, List<Symbols.Reference>> byLibrary = new LinkedHashMap<>();
            for (Symbols.Reference symbol : wiring.unbound()) {
                boolean allKnown = SymbolOwners.isOwnBundle(symbol.name())
                        || (program
                                && (missing.isEmpty()
                                        || (symbol.version() == null && onlyVersionedAreMissing(wiring.file()))))
                        || isRocmsAndNotLoaded(symbol);
                // For a library, few symbols can be certain, and for a program nearly all are defined.
                if ((allKnown || owner(symbol).isPresent()) && !isDefined(symbol, wiring.file())) {
                    Optional<Node> library = owner(symbol);
                    if (allKnown || cannotBeElsewhere(symbol, library.orElseThrow())) {
                        byLibrary
                                .computeIfAbsent(library, key -> new ArrayList<>())
                                .add(symbol);
                    }
                }
            }
            List<LoadFault> faults = new ArrayList<>();
            byLibrary.forEach((library, symbols) -> faults.add(new LoadFault.SymbolsUndefined(
                    wiring.file(),
                    symbols.stream()
                            .sorted(Comparator.comparing(Symbols.Reference::toString))
                            .toList(),
                    library.orElse(null))));
            wiring.unlinkedVersionSources().stream()
                    .filter(this::isNeverLoaded)
                    .forEach(name -> faults.add(new LoadFault.Unloadable(
                            wiring.file(), "it needs symbol versions from " + name + ", which is not loaded")));
            return faults;
        }

        /** No system library defines a symbol of ROCm. A library may get one from its host, and every host has the runtime. */
        private boolean isRocmsAndNotLoaded(Symbols.Reference symbol) {
            if (symbol.version() != null || !missing.stream().allMatch(LibraryRole.SYSTEM::includes)) {
                return false;
            }
            return SymbolOwners.of(symbol.name())
                    .filter(stem -> owner(symbol).isEmpty())
                    .filter(stem -> program
                            || !(IN_EVERY_HOST.contains(stem)
                                    || isPlugIn(closure.root().node())
                                    || definers(symbol).stream().anyMatch(SymbolBinding.this::mayBeInAHost)))
                    .isPresent();
        }

        /** The linker gave a version to whatever the program itself takes from glibc and from GCC's libraries. */
        private boolean onlyVersionedAreMissing(Node user) {
            Linkage linkage = closure.root().elf().linkage();
            return user.equals(closure.root().node())
                    && linkage.versionsNeeded().containsKey("libc.so.6")
                    && missing.stream().allMatch(LibraryRole.VERSIONED::includes);
        }

        private boolean isDefined(Symbols.Reference symbol, Node user) {
            Node usual = lastDefiners.get(symbol);
            if (usual != null && files.contains(usual.entry())) {
                return true;
            }
            for (LoadedObject object : closure.objects()) {
                if (!object.node().isSameFile(user)
                        && object.elf().linkage().symbols().defines(symbol)) {
                    lastDefiners.put(symbol, object.node());
                    return true;
                }
            }
            return definers(symbol).stream().anyMatch(assumptions::isPreloaded);
        }

        /** The loaded library that its version names, or the ROCm library that its name belongs to. */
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

        private boolean cannotBeElsewhere(Symbols.Reference symbol, Node library) {
            if (symbol.version() != null) {
                // glibc moves symbols between its libraries and keeps their versions.
                return missing.isEmpty() || !LibraryRole.SYSTEM.includes(library.name());
            }
            boolean hostMayDefine =
                    !program && definers(symbol).stream().anyMatch(definer -> !LibraryRole.isKnown(definer.name()));
            return !hostMayDefine && missing.stream().allMatch(LibraryRole::isKnown);
        }

        /** An assertion in ld.so then fails. Tools that rename or drop a DT_NEEDED entry leave this behind. */
        private boolean isNeverLoaded(String name) {
            return !byName().containsKey(name)
                    && !missing.contains(name)
                    && missing.stream().allMatch(LibraryRole.SYSTEM::includes)
                    && !LibraryRole.SYSTEM.includes(name)
                    && (program
                            || loader.binaries().stream()
                                    .noneMatch(host -> host.elf()
                                            .orElseThrow()
                                            .linkage()
                                            .needed()
                                            .contains(name)));
        }
    }
}
