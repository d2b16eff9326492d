package org.rocmaudit.internal.judge;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.loader.Closure;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Loader;

/** Finds the program or library inside which a plug-in gets the libraries that it cannot find by itself. */
final class Hosts {
    private final Loader loader;
    private final List<Node> candidates;
    private final Function<Node, Closure> closures;
    private final Map<String, BitSet> withName = new HashMap<>();
    private final Map<Node, BitSet> withFile = new HashMap<>();
    private boolean indexed;

    Hosts(Loader loader, List<Node> candidates, Function<Node, Closure> closures) {
        this.loader = loader;
        this.candidates = candidates;
        this.closures = closures;
    }

    /** A process that has all the names loaded, and that could really load the plug-in. */
    Optional<Closure> of(Closure own, List<String> lacking) {
        LoadedObject plugin = own.root();
        if (plugin.elf().kind() != ElfKind.LIBRARY
                || loader.isOnSearchPath(plugin.node())
                || lacking.stream()
                        .anyMatch(name ->
                                loader.librariesNamed(name, plugin.elf().abi()).isEmpty())) {
            return Optional.empty();
        }
        index();
        BitSet having = new BitSet();
        having.set(0, candidates.size());
        lacking.forEach(name -> having.and(withName.getOrDefault(name, new BitSet())));
        BitSet linking = withFile.getOrDefault(plugin.node(), new BitSet());
        return having.stream()
                .filter(host -> candidates
                        .get(host)
                        .elf()
                        .orElseThrow()
                        .abi()
                        .equals(plugin.elf().abi()))
                .filter(host -> linking.get(host)
                        || candidates.get(host).elf().orElseThrow().kind() == ElfKind.PROGRAM)
                .mapToObj(host -> closures.apply(candidates.get(host)))
                .findFirst();
    }

    private void index() {
        for (int i = 0; !indexed && i < candidates.size(); i++) {
            Closure closure = closures.apply(candidates.get(i));
            for (String name : closure.byName().keySet()) {
                withName.computeIfAbsent(name, key -> new BitSet()).set(i);
            }
            for (LoadedObject library : closure.dependencies()) {
                withFile.computeIfAbsent(library.node(), key -> new BitSet()).set(i);
            }
        }
        indexed = true;
    }
}
