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
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * Collects the files that some paths need, for {@code closure --list}, {@code size} and {@code extract}. A
 * <i>sidecar</i> is a file or directory that a library opens at run time, such as its Tensile directory.
 */
public final class NeededFiles {
    private static final int WORLD_READABLE = 04;

    private final SystemView system;
    private final FileTree tree;
    private final TargetFiles targets;
    private final Loader.SharedWalk walk;
    private final Set<Node> needed = new LinkedHashSet<>();
    private final Set<Node> forOtherTargets = new HashSet<>();
    private final Set<String> seenPaths = new HashSet<>();
    private final Set<String> seenOpened = new HashSet<>();
    private final Set<Attempt> seenObjects = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<String> pending = new ArrayDeque<>();
    private boolean usesCache;
    private boolean needsCache;

    public NeededFiles(SystemView system, List<GpuTarget> gpus) {
        this(system, new TargetFiles(system, gpus));
    }

    private NeededFiles(SystemView system, TargetFiles targets) {
        this.system = system;
        this.tree = system.tree();
        this.targets = targets;
        walk = system.loader().new SharedWalk();
    }

    /** Adds the entry points of --entry, if there are any. */
    public NeededFiles addEntries() {
        system.loading().entryPaths().forEach(this::add);
        return this;
    }

    /** Adds what a path leads to, the links on the way, and all that this needs in turn. */
    public NeededFiles add(String path) {
        pending.add(path);
        visitPending();
        return this;
    }

    /** Adds what these paths need in a process that has other variables, where ld.so may find other libraries. */
    public void addAsSeenIn(SystemView process, Collection<String> paths) {
        NeededFiles there = new NeededFiles(process, targets);
        paths.forEach(there::add);
        needed.addAll(there.needed);
        usesCache |= there.usesCache;
        needsCache |= there.needsCache;
    }

    private void visitPending() {
        while (!pending.isEmpty()) {
            String next = pending.remove();
            if (seenPaths.add(next)) {
                visit(next);
            }
        }
    }

    /** Adds a directory without what is in it. */
    public void addDirectory(String path) {
        keep(tree.resolve(path));
    }

    /** Adds the library that dlopen finds under a name or path, if it finds one. */
    public void addLibrary(String name, Abi abi) {
        queueLibrary(name, abi);
        visitPending();
    }

    private void queueLibrary(String name, Abi abi) {
        Attempt found = system.loader().findForDlopen(name, abi);
        if (found != null && found.outcome() == Attempt.Outcome.FOUND) {
            pending.add(found.path());
            noteUseOfCache(name, abi, found);
        }
    }

    private void visit(String path) {
        Lookup lookup = tree.resolve(path);
        Node node = lookup.node();
        if (node == null) {
            return;
        }
        keep(lookup);
        if (node.isDirectory()) {
            node.children().forEach(child -> pending.add(child.path()));
        } else if (node.isLoadable() && system.loading().of(node).skip() == null) {
            addProcess(walk.closureAtRunTime(node, path));
        } else {
            pending.addAll(Interpreters.of(node, system.surroundings()));
            walk.opened(node, path).forEach(this::addOpened);
            system.loading().drivers().stream()
                    .filter(driver -> driver.icdFile().equals(node))
                    .forEach(driver -> driver.library().ifPresent(found -> pending.add(found.path())));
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
            Attempt end = need.lastAttempt();
            if (end != null && !need.isMissing()) {
                keep(end.lookup());
                noteUseOfCache(need.name(), need.requester().elf().abi(), end);
            }
        }
        for (LoadedObject object : closure.objects()) {
            if (seenObjects.add(object.found())) {
                addSonameLink(object);
                system.sidecarPaths(object.found()).forEach(this::addSidecar);
            }
        }
        closure.opened().forEach(this::addOpened);
        GlibcModules.of(closure, system.surroundings()).ifPresent(glibc -> {
            glibc.libraries()
                    .forEach(name -> queueLibrary(name, closure.root().elf().abi()));
            pending.addAll(glibc.converterDirectories());
        });
    }

    private void addOpened(Opened opened) {
        boolean isPerGpu = opened.need().isPerGpu();
        for (String path : opened.paths()) {
            if (path.endsWith("/")) {
                addDirectory(path);
            } else if (isPerGpu) {
                addIfWanted(path, targets.hasWantedCode(tree.find(path).orElseThrow()));
            } else if (seenOpened.add(path) && !isPrivateData(path, opened)) {
                addSidecar(path);
            }
        }
    }

    /** If ld.so finds the same file without its cache, the path by which it does is kept too. */
    private void noteUseOfCache(String name, Abi abi, Attempt found) {
        if (found.via() == Via.CACHE || found.via() == Via.STALE_CACHE) {
            Optional<Lookup> direct = system.loader()
                    .inDefaultDirectories(name, abi)
                    .filter(lookup -> found.file().equals(lookup.node()));
            direct.ifPresent(this::keep);
            usesCache = true;
            needsCache |= direct.isEmpty();
        }
    }

    /** Programs ask for a library by its SONAME, even if it was reached by another name here. */
    private void addSonameLink(LoadedObject object) {
        String soname = object.elf().linkage().soname();
        if (soname == null) {
            return;
        }
        for (String directory : List.of(object.origin(), object.node().parent().path())) {
            Lookup link = tree.resolve(PosixPath.join(directory, soname));
            if (link.node() != null && link.node().isSameFile(object.node())) {
                keep(link);
            }
        }
    }

    /** An optional data file that not everyone may read can be a secret, so it is not taken unasked. */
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
            List<Node> entries = entriesBelow(place);
            Set<Node> unwanted = targets.unwantedIn(entries);
            entries.forEach(entry -> addIfWanted(entry.path(), !unwanted.contains(entry)));
        } else if (place != null) {
            addIfWanted(path, targets.unwantedIn(List.of(place)).isEmpty());
        }
    }

    /** Follows links to directories, since one GPU's subdirectory may be a link. */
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

    private void addIfWanted(String path, boolean wanted) {
        if (wanted) {
            pending.add(path);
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

    /** Whether ld.so finds some library only through its cache. */
    public boolean needsCache() {
        return needsCache;
    }

    /** The sidecar files in a whole input that no library would open for these GPUs. */
    public static Set<Node> forOtherTargets(SystemView system, List<GpuTarget> gpus) {
        return gpus.isEmpty() ? Set.of() : forOtherTargets(system, new TargetFiles(system, gpus));
    }

    public static Set<Node> forOtherTargets(SystemView system, TargetFiles targets) {
        NeededFiles all = new NeededFiles(system, targets);
        for (Node binary : system.loader().binaries()) {
            if (GpuLinks.mayUseKernels(binary) || GpuLinks.isForAGpu(binary)) {
                all.add(binary.path());
            }
        }
        Set<Node> others = all.forOtherTargets();
        // A device package holds kernel archives, but not the library that would lead to them.
        for (Node file : system.tree().root().descendants()) {
            boolean isKernelArchive = file.facts().code().stream()
                    .anyMatch(group -> group.packing() == Packing.KPACK || group.packing() == Packing.AKS2);
            if (isKernelArchive && !all.targets.isWanted(file)) {
                others.add(file);
            }
        }
        return others;
    }

    /** The distinct files among the nodes: hard links share one entry. */
    public static Set<Entry> entriesOf(Collection<Node> nodes) {
        Set<Entry> entries = Collections.newSetFromMap(new IdentityHashMap<>());
        nodes.stream().filter(Node::isFile).forEach(file -> entries.add(file.entry()));
        return entries;
    }

    public static long bytesOf(Collection<Node> nodes) {
        return entriesOf(nodes).stream().mapToLong(Entry::size).sum();
    }
}
