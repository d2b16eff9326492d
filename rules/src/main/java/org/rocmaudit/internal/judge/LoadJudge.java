package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.facts.Abi;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.loader.Attempt;
import org.rocmaudit.internal.judge.loader.Closure;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Loader;
import org.rocmaudit.internal.judge.loader.Need;
import org.rocmaudit.internal.place.Assumptions;

/** Decides whether a binary loads: ld.so's search, and then what may be assumed of each miss. */
public final class LoadJudge {
    private final Loader loader;
    private final Assumptions assumptions;
    private final Architectures architectures;
    private final Map<Node, EntryPoint> entries = new LinkedHashMap<>();
    private final Map<Node, Loading> loadings = new HashMap<>();

    LoadJudge(Loader loader, Assumptions assumptions, Architectures architectures, List<EntryPoint> entries) {
        this.loader = loader;
        this.assumptions = assumptions;
        this.architectures = architectures;
        entries.forEach(
                entry -> this.entries.merge(entry.file(), entry, (first, second) -> first.named() ? first : second));
    }

    /** Empty where the whole input is judged. */
    public Collection<EntryPoint> entries() {
        return entries.values();
    }

    /** Whether the file is judged for its own sake, and not only as something that another loads. */
    boolean isRoot(Node file) {
        return entries.isEmpty() ? file.origin().judged() : entries.containsKey(file);
    }

    boolean isNamed(Node file) {
        EntryPoint entry = entries.get(file);
        return entry != null && entry.named();
    }

    boolean isForeign(ElfFacts elf) {
        return architectures.isForeign(elf.abi());
    }

    public Loading of(Node binary) {
        return loadings.computeIfAbsent(binary, this::load);
    }

    private Closure closure(Node binary) {
        EntryPoint entry = entries.get(binary);
        return entry == null ? loader.closure(binary) : loader.closureWithoutDlopen(binary, entry.path());
    }

    private Loading load(Node binary) {
        Closure closure = closure(binary);
        ElfFacts elf = closure.root().elf();
        if (elf.isMusl()) {
            List<String> unchecked = List.of("the libraries of " + binary.name() + " (musl)");
            return new Loading(closure, List.of(), List.of(), unchecked, List.of(), null, Loading.Skip.MUSL);
        }
        if (architectures.isCargo(elf.abi())) {
            return new Loading(
                    closure, List.of(), List.of(), List.of(), List.of(), null, Loading.Skip.OTHER_ARCHITECTURE);
        }
        List<String> lacking = closure.misses().stream()
                .filter(this::isFault)
                .map(Need::name)
                .distinct()
                .toList();
        Closure host = lacking.isEmpty() ? null : host(closure.root(), lacking).orElse(null);
        List<Need> needs = host == null ? closure.needs() : inside(host, closure, lacking);
        List<Loading.Fault> faults = new ArrayList<>();
        Set<String> notSupplied = new TreeSet<>();
        List<Node> unreadable = new ArrayList<>();
        for (Need need : needs) {
            List<String> versions = need.missingVersions();
            if (!versions.isEmpty() || (need.isMissing() && isFault(need))) {
                faults.add(new Loading.Fault(need, versions));
            } else if (need.isMissing() && absence(need) == Assumptions.Absence.NOT_SUPPLIED) {
                notSupplied.add(need.name());
                loader.unreadableFor(need).ifPresent(unreadable::add);
            }
        }
        Loading.Hosted hosted =
                host == null ? null : new Loading.Hosted(host.root().node(), lacking);
        return new Loading(closure, needs, faults, List.copyOf(notSupplied), unreadable, hosted, null);
    }

    /** Whether a miss is an error, as opposed to a library that may come from outside the input. */
    public boolean isFault(Need miss) {
        return absence(miss) == Assumptions.Absence.FAULT;
    }

    private Assumptions.Absence absence(Need miss) {
        if (miss.endsIn(Attempt.Outcome::isFatal)) {
            return Assumptions.Absence.FAULT;
        }
        if (loader.unreadableFor(miss).isPresent()) {
            return Assumptions.Absence.NOT_SUPPLIED;
        }
        Abi abi = miss.requester().elf().abi();
        return assumptions.ofLibrary(miss.name(), miss.requester().node(), new Assumptions.Libraries() {
            @Override
            public boolean hasLibc() {
                return architectures.hasLibc(abi);
            }

            @Override
            public boolean ships(String name) {
                return loader.librariesNamed(name, abi).stream()
                        .anyMatch(node -> node.origin().judged());
            }
        });
    }

    /** A program that has all the names loaded, or a library that loads the plug-in along with them. */
    private Optional<Closure> host(LoadedObject plugin, List<String> names) {
        if (plugin.elf().kind() != ElfKind.LIBRARY || loader.isOnSearchPath(plugin.node())) {
            return Optional.empty();
        }
        return loader.binaries().stream()
                .filter(binary -> entries.isEmpty() || entries.containsKey(binary))
                .filter(binary ->
                        binary.elf().orElseThrow().abi().equals(plugin.elf().abi()))
                .map(this::closure)
                .filter(closure -> names.stream().allMatch(closure::provides))
                .filter(closure -> closure.root().elf().kind() == ElfKind.PROGRAM
                        || closure.dependencies().stream().anyMatch(object -> object.node() == plugin.node()))
                .findFirst();
    }

    /** The plug-in's requests as the host's libraries answer them, and what those need in turn. */
    private static List<Need> inside(Closure host, Closure plugin, List<String> names) {
        List<Need> needs = new ArrayList<>();
        Set<LoadedObject> borrowed = new LinkedHashSet<>();
        for (Need need : plugin.needs()) {
            if (need.isMissing() && names.contains(need.name())) {
                LoadedObject provider = host.providerOf(need.name()).orElseThrow();
                needs.add(new Need(need.requester(), need.name(), provider, List.of()));
                borrowed.add(provider);
            } else {
                needs.add(need);
            }
        }
        needs.addAll(Need.reachedFrom(borrowed, host.needs(), any -> true));
        return needs;
    }
}
