package org.rocmaudit.internal.judge.load;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;

/**
 * Finds a host for a plug-in that cannot find all its libraries by itself. A host is a binary that could load the
 * plug-in and has loaded those libraries already, so that ld.so reuses them.
 */
final class PluginHosts {

    private final FileTree tree;
    private final Map<Node, Boolean> callsDlopen = new HashMap<>();
    private final Map<Node, List<Node>> openedFiles = new HashMap<>();
    private final Loader loader;
    private final Supplier<List<Node>> candidates;
    private final Function<Node, Closure> closures;
    // For each library name and file, the indices of the candidates whose closure has it.
    private final Map<String, BitSet> hostsByName = new HashMap<>();
    private final Map<Node, BitSet> hostsByFile = new HashMap<>();
    private boolean indexed;

    PluginHosts(FileTree tree, Loader loader, Supplier<List<Node>> candidates, Function<Node, Closure> closures) {
        this.tree = tree;
        this.loader = loader;
        this.candidates = candidates;
        this.closures = closures;
    }

    /** The closure of the first binary that has loaded all the missing libraries, and could load the plug-in. */
    Optional<Closure> of(Closure pluginClosure, List<String> missing) {
        LoadedObject plugin = pluginClosure.root();
        Abi abi = plugin.elf().abi();
        if (plugin.elf().kind() != ElfKind.LIBRARY
                || loader.isOnSearchPath(plugin.node())
                || missing.stream()
                        .anyMatch(name -> loader.librariesNamed(name, abi).isEmpty())) {
            return Optional.empty();
        }
        index();
        BitSet haveAllMissing = new BitSet();
        haveAllMissing.set(0, candidates.get().size());
        missing.forEach(name -> haveAllMissing.and(hostsByName.getOrDefault(name, new BitSet())));
        boolean mayBeOpened = !hasWrongDepth(pluginClosure);
        for (int i = haveAllMissing.nextSetBit(0); i >= 0; i = haveAllMissing.nextSetBit(i + 1)) {
            Node host = candidates.get().get(i);
            if (!host.elf().orElseThrow().abi().equals(abi)) {
                continue;
            }
            if (links(i, plugin.node()) || (mayBeOpened && canOpen(i, plugin)) || isKnownToOpen(host, plugin.node())) {
                return Optional.of(closures.apply(host));
            }
        }
        return Optional.empty();
    }

    private boolean links(int hostIndex, Node library) {
        BitSet hosts = hostsByFile.get(library);
        return hosts != null && hosts.get(hostIndex);
    }

    private boolean isKnownToOpen(Node host, Node plugin) {
        return !host.equals(plugin)
                && openedFiles.computeIfAbsent(host, this::filesOpenedBy).contains(plugin);
    }

    private List<Node> filesOpenedBy(Node host) {
        return loader.opened(host, host.path()).stream()
                .filter(Opened::isCertain)
                .flatMap(opened -> opened.paths().stream())
                .flatMap(path -> tree.find(path).stream())
                .toList();
    }

    /** Whether the host calls dlopen, itself or in a library that it or the plug-in links, such as libpython. */
    private boolean canOpen(int hostIndex, LoadedObject plugin) {
        Node host = candidates.get().get(hostIndex);
        ElfFacts elf = host.elf().orElseThrow();
        if (!elf.canHostPlugins(host.name())) {
            return false;
        }
        if (opensLibraries(host)) {
            return true;
        }
        Stream<String> linkedByPlugin = plugin.elf().linkage().needed().stream()
                .filter(name -> !LibraryRole.SYSTEM.includes(name) && !LibraryRole.COMPUTE.includes(name));
        Stream<String> linkedByHost = elf.linkage().needed().stream().filter(name -> !LibraryRole.isKnown(name));
        return Stream.concat(linkedByPlugin, linkedByHost)
                .flatMap(name -> loader.librariesNamed(name, elf.abi()).stream())
                .flatMap(named -> tree.find(named.path()).stream())
                .anyMatch(library -> links(hostIndex, library) && opensLibraries(library));
    }

    private boolean opensLibraries(Node binary) {
        return callsDlopen.computeIfAbsent(
                binary, key -> OpensTable.opensLibraries(binary.elf().orElseThrow()));
    }

    /**
     * Whether an RPATH or RUNPATH entry would reach a missing library if it had another number of "..", as when
     * $ORIGIN/../lib should be $ORIGIN/../../lib. The file was then meant to find the library without a host.
     */
    boolean hasWrongDepth(Closure closure) {
        for (Need miss : closure.misses()) {
            LoadedObject requester = miss.requester();
            for (String entry : requester.elf().linkage().searchPath()) {
                Matcher parts = FromOrigin.PATTERN.matcher(entry);
                if (!parts.matches()) {
                    continue;
                }
                String rest = parts.group("rest");
                // A bare $ORIGIN is no mistake if the file needs a library from its own directory.
                boolean isForSibling = parts.group("up").isEmpty() && rest.isEmpty() && needsASibling(requester);
                if (!isForSibling && liesBelowAnAncestor(rest + "/" + miss.name(), requester.node())) {
                    return true;
                }
            }
        }
        return false;
    }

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

    /** Splits $ORIGIN/../../lib into "/../.." and "/lib". A holder class, so that it is compiled only if needed. */
    private static final class FromOrigin {
        static final Pattern PATTERN =
                Pattern.compile("\\$(?:ORIGIN|\\{ORIGIN\\})(?<up>(?:/+\\.\\.(?=/|$))*+)(?<rest>.*?)/*");
    }

    private static List<String> namesLoadedBy(Closure closure) {
        return closure.byName().entrySet().stream()
                .filter(each -> each.getValue().via() != Via.STALE_CACHE)
                .map(Map.Entry::getKey)
                .toList();
    }

    private void index() {
        if (indexed) {
            return;
        }
        for (int i = 0; i < candidates.get().size(); i++) {
            Closure closure = closures.apply(candidates.get().get(i));
            for (String name : namesLoadedBy(closure)) {
                hostsByName.computeIfAbsent(name, key -> new BitSet()).set(i);
            }
            for (LoadedObject library : closure.dependencies()) {
                hostsByFile.computeIfAbsent(library.node(), key -> new BitSet()).set(i);
            }
        }
        indexed = true;
    }
}
