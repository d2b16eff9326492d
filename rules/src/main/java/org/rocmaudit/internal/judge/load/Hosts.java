package org.rocmaudit.internal.judge.load;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;

/** Finds the program or library inside which a plug-in gets the libraries that it cannot find by itself. */
final class Hosts {

    private final FileTree tree;
    private final Map<Node, Boolean> opens = new HashMap<>();
    private final Map<Node, List<Node>> known = new HashMap<>();
    private final Loader loader;
    private final List<Node> candidates;
    private final Function<Node, Closure> closures;
    private final Map<String, BitSet> withName = new HashMap<>();
    private final Map<Node, BitSet> withFile = new HashMap<>();
    private boolean indexed;

    Hosts(FileTree tree, Loader loader, List<Node> candidates, Function<Node, Closure> closures) {
        this.tree = tree;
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
        boolean mayBeOpened = !hasWrongDepth(own);
        List<String> linked = plugin.elf().linkage().needed();
        return having.stream()
                .filter(host -> candidates
                        .get(host)
                        .elf()
                        .orElseThrow()
                        .abi()
                        .equals(plugin.elf().abi()))
                .filter(host -> linking.get(host)
                        || (mayBeOpened && canOpen(host, linked))
                        || isKnownToOpen(candidates.get(host), plugin.node()))
                .mapToObj(host -> closures.apply(candidates.get(host)))
                .findFirst();
    }

    private boolean isKnownToOpen(Node host, Node plugin) {
        return !host.equals(plugin)
                && known.computeIfAbsent(
                                host,
                                key -> loader.opened(host, host.path()).stream()
                                        .filter(Opened::isCertain)
                                        .flatMap(opened -> opened.paths().stream())
                                        .flatMap(path -> tree.find(path).stream())
                                        .toList())
                        .contains(plugin);
    }

    /** The host opens libraries itself, or through one that it or the plug-in links, as Python does in libpython. */
    private boolean canOpen(int host, List<String> linkedByPlugin) {
        Node program = candidates.get(host);
        ElfFacts elf = program.elf().orElseThrow();
        return elf.mayHost(program.name())
                && (opensLibraries(program)
                        || Stream.concat(
                                        linkedByPlugin.stream(),
                                        elf.linkage().needed().stream().filter(name -> !LibraryRole.isKnown(name)))
                                .filter(name ->
                                        !LibraryRole.SYSTEM.includes(name) && !LibraryRole.COMPUTE.includes(name))
                                .flatMap(name -> loader.librariesNamed(name, elf.abi()).stream())
                                .flatMap(named -> tree.find(named.path()).stream())
                                .anyMatch(library -> withFile.getOrDefault(library, new BitSet())
                                                .get(host)
                                        && opensLibraries(library)));
    }

    private boolean opensLibraries(Node binary) {
        return opens.computeIfAbsent(
                binary, key -> OpensTable.opensLibraries(binary.elf().orElseThrow()));
    }

    /** With another number of "..", an entry would reach a library that is missed. It was meant to, so no host was. */
    boolean hasWrongDepth(Closure closure) {
        for (Need miss : closure.misses()) {
            LoadedObject requester = miss.requester();
            for (String entry : requester.elf().linkage().searchPath()) {
                Matcher parts = FromOrigin.PATTERN.matcher(entry);
                if (parts.matches()
                        && !((parts.group(1) + parts.group(2)).isEmpty() && needsASibling(requester))
                        && liesBelowAnAncestor(parts.group(2) + "/" + miss.name(), requester.node())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Then a bare $ORIGIN is there for that one. */
    private static boolean needsASibling(LoadedObject library) {
        return library.elf().linkage().needed().stream().anyMatch(library.node().parent()::hasChild);
    }

    private boolean liesBelowAnAncestor(String rest, Node file) {
        for (Node above = file; !above.isRoot(); above = above.parent()) {
            if (tree.find(above.parent().path() + rest).flatMap(Node::elf).isPresent()) {
                return true;
            }
        }
        return false;
    }

    private static final class FromOrigin {
        static final Pattern PATTERN = Pattern.compile("\\$(?:ORIGIN|\\{ORIGIN\\})((?:/+\\.\\.(?=/|$))*+)(.*?)/*");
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
