package org.rocmaudit.internal.slim.needs;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.target.GpuTarget;

/** The one answer to "which files does this need?", for {@code closure --list}, {@code size} and {@code extract}. */
public final class NeededFiles {
    private static final int WORLD_READABLE = 04;

    private final SystemView system;
    private final FileTree tree;
    private final TargetFiles targets;
    private final Set<Node> needed = new LinkedHashSet<>();
    private final Set<Node> forOtherTargets = new HashSet<>();
    private final Set<String> seenPaths = new HashSet<>();
    private final Set<String> seenOpened = new HashSet<>();
    private final Set<Attempt> seenObjects = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<String> open = new ArrayDeque<>();
    private boolean usesCache;
    private boolean usesConfiguredDirectory;

    public NeededFiles(SystemView system, List<GpuTarget> gpus) {
        this.system = system;
        this.tree = system.tree();
        this.targets = new TargetFiles(system, gpus);
    }

    /** Adds the entry points of a limited audit. */
    public NeededFiles addEntries() {
        system.loading().entryPaths().forEach(this::add);
        return this;
    }

    /** Adds what a path leads to, the links on the way, and all that this needs in turn. */
    public NeededFiles add(String path) {
        open.add(path);
        while (!open.isEmpty()) {
            String next = open.remove();
            if (seenPaths.add(next)) {
                visit(next);
            }
        }
        return this;
    }

    /** Adds a directory without what is in it. */
    public void addDirectory(String path) {
        keep(tree.resolve(path));
    }

    private void visit(String path) {
        Lookup lookup = tree.resolve(path);
        Node node = lookup.node();
        if (node == null) {
            return;
        }
        keep(lookup);
        if (node.isDirectory()) {
            node.children().forEach(child -> open.add(child.path()));
        } else if (node.elf().filter(ElfFacts::isLoadable).isPresent()
                && system.loading().of(node).skip() == null) {
            addProcess(system.loader().closureAtRunTime(node, path));
        } else {
            open.addAll(Interpreters.of(node, system.surroundings()));
            system.loader().opened(node, path).forEach(this::addOpened);
            system.loading().drivers().stream()
                    .filter(driver -> driver.list().equals(node))
                    .forEach(driver -> driver.library().ifPresent(found -> open.add(found.path())));
        }
    }

    private void keep(Lookup lookup) {
        needed.addAll(lookup.links());
        needed.addAll(lookup.directories());
        if (lookup.node() != null) {
            needed.add(lookup.node());
        }
    }

    private void addProcess(Closure closure) {
        for (Need need : closure.needs()) {
            Attempt end = need.end();
            if (end != null && !need.isMissing()) {
                keep(end.lookup());
                boolean cached = end.via() == Via.CACHE || end.via() == Via.STALE_CACHE;
                usesCache |= cached;
                usesConfiguredDirectory |= cached && !addDefaultPlace(need, end);
            }
        }
        for (LoadedObject object : closure.objects()) {
            if (seenObjects.add(object.found())) {
                addSonameLink(object);
                system.sidecarPaths(object.found()).forEach(this::addSidecar);
            }
        }
        closure.opened().forEach(this::addOpened);
    }

    private void addOpened(Opened opened) {
        for (String path : opened.paths()) {
            if (path.endsWith("/")) {
                addDirectory(path);
            } else if (opened.need().isPerGpu()) {
                addSidecar(path, targets.hasWantedCode(tree.find(path).orElseThrow()));
            } else if (seenOpened.add(path) && !isPrivateData(path, opened)) {
                addSidecar(path);
            }
        }
    }

    /** Says whether ld.so finds the same file without a cache. */
    private boolean addDefaultPlace(Need need, Attempt cached) {
        Lookup direct = system.loader()
                .inDefaultDirectories(need.name(), need.requester().elf().abi())
                .orElse(null);
        boolean same = direct != null && cached.file().equals(direct.node());
        if (direct != null && same) {
            keep(direct);
        }
        return same;
    }

    /** Programs ask for a library by its SONAME, whatever name it was given by here. */
    private void addSonameLink(LoadedObject object) {
        String soname = object.elf().linkage().soname();
        for (String directory : soname == null
                ? List.<String>of()
                : List.of(object.origin(), object.node().parent().path())) {
            Lookup link = tree.resolve(PosixPath.join(directory, String.valueOf(soname)));
            if (link.node() != null && link.node().isSameFile(object.node())) {
                keep(link);
            }
        }
    }

    /** What only its owner may read can be a secret, so nothing takes it unasked. */
    private boolean isPrivateData(String path, Opened opened) {
        return opened.need().strength() != RunTimeNeed.Strength.NEEDED
                && tree.find(path)
                        .filter(file -> file.isFile()
                                && !file.entry().isAuditable()
                                && (file.entry().mode() & WORLD_READABLE) == 0)
                        .isPresent();
    }

    private void addSidecar(String path) {
        Lookup lookup = tree.resolve(path);
        Node place = lookup.node();
        if (place != null && place.isDirectory()) {
            keep(lookup);
            addSidecarEntries(entriesBelow(place));
        } else if (place != null) {
            addSidecar(path, targets.unwantedIn(List.of(place)).isEmpty());
        }
    }

    /** A directory for one processor may be a link. */
    private List<Node> entriesBelow(Node directory) {
        List<Node> entries = new ArrayList<>();
        for (Node entry : directory.descendants()) {
            Node target = tree.find(entry.path()).orElse(entry);
            if (entry.isSymlink() && target.isDirectory()) {
                keep(tree.resolve(entry.path()));
                target.descendants().stream()
                        .filter(below -> !below.isDirectory())
                        .forEach(entries::add);
            } else if (!entry.isDirectory()) {
                entries.add(entry);
            }
        }
        return entries;
    }

    private void addSidecarEntries(List<Node> entries) {
        Set<Node> unwanted = targets.unwantedIn(entries);
        entries.forEach(entry -> addSidecar(entry.path(), !unwanted.contains(entry)));
    }

    private void addSidecar(String path, boolean wanted) {
        if (wanted) {
            open.add(path);
        } else {
            tree.findEntry(path).ifPresent(forOtherTargets::add);
            tree.find(path).ifPresent(forOtherTargets::add);
        }
    }

    /** Files, links and the directories that have to exist, context included. */
    public Set<Node> nodes() {
        return Collections.unmodifiableSet(needed);
    }

    /** The sidecar files that were passed over, as only other GPUs would open them. */
    public Set<Node> forOtherTargets() {
        Set<Node> others = new HashSet<>(forOtherTargets);
        others.removeAll(needed);
        return others;
    }

    /** Whether ld.so finds some library through its cache. */
    public boolean usesCache() {
        return usesCache;
    }

    /** Whether it would not find that library without one. */
    public boolean needsCache() {
        return usesConfiguredDirectory;
    }

    /** The sidecar files in a whole input that no library would open for these GPUs. */
    public static Set<Node> forOtherTargets(SystemView system, List<GpuTarget> gpus) {
        NeededFiles all = new NeededFiles(system, gpus);
        for (Node binary : gpus.isEmpty() ? List.<Node>of() : system.loader().binaries()) {
            if (GpuLinks.concernsGpu(binary) || GpuLinks.isForAGpu(binary)) {
                all.add(binary.path());
            }
        }
        Set<Node> others = all.forOtherTargets();
        // A device package holds archives whose library is elsewhere.
        for (Node file : gpus.isEmpty() ? List.<Node>of() : system.tree().root().descendants()) {
            if (file.facts().code().stream()
                            .anyMatch(group -> group.packing() == Packing.KPACK || group.packing() == Packing.AKS2)
                    && !all.targets.isWanted(file)) {
                others.add(file);
            }
        }
        return others;
    }

    /** Hard links count once. */
    public static long bytesOf(Collection<Node> files) {
        Set<Entry> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
        return files.stream()
                .filter(Node::isFile)
                .map(Node::entry)
                .filter(distinct::add)
                .mapToLong(Entry::size)
                .sum();
    }
}
