package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;

/** Simulates one start of a process. Libraries load breadth first, and one that is loaded already is reused. */
final class LoadOrder {
    private final Loadables loadables;
    private final Map<String, Attempt> loadedByHost;
    // Declared as ArrayList for speed: the launcher turns the JIT's type profiles off, so calls through List are slow.
    private final ArrayList<LoadedObject> objects = new ArrayList<>();
    private final ArrayList<Need> needs = new ArrayList<>();
    private final ArrayList<Slot> occupiedSlots = new ArrayList<>();
    private final List<Opened> opened = new ArrayList<>(0);
    private final Set<RunTimeNeed> followedHere = Collections.newSetFromMap(new IdentityHashMap<>(0));
    private Set<RunTimeNeed> followedByOtherPlugIns = Collections.newSetFromMap(new IdentityHashMap<>(0));
    private final boolean hasHost;
    private final @Nullable LoadedObject python;

    /** {@code loadedByHost} has the libraries that are loaded already, by name: preloads, and those of a plug-in's host. */
    LoadOrder(Loadables loadables, Map<String, Attempt> loadedByHost) {
        this(loadables, loadedByHost, null);
    }

    /** {@code python} is the program that opens the binary, and whose RPATH is therefore searched too. */
    LoadOrder(Loadables loadables, Map<String, Attempt> loadedByHost, @Nullable LoadedObject python) {
        this.python = python;
        this.loadables = loadables;
        this.loadedByHost = loadedByHost;
        this.hasHost = !loadedByHost.isEmpty();
    }

    /** See {@link Loader.SharedWalk}. */
    LoadOrder skipping(Set<RunTimeNeed> followed) {
        followedByOtherPlugIns = followed;
        return this;
    }

    /** Loads a binary. With {@code atRunTime}, also loads the libraries that it is known to open with dlopen. */
    Closure load(String path, @Nullable RunTimeNeeds atRunTime) {
        try {
            loadRoot(path);
            int linked = 0;
            for (int i = 0; i < objects.size(); i++) {
                // dlopen happens only after everything linked so far is loaded.
                for (; linked < objects.size(); linked++) {
                    LoadedObject object = objects.get(linked);
                    // The root's requests begin with that for its interpreter.
                    int first = linked == 0 ? 0 : needs.size();
                    request(object, object.loadable().linked());
                    object.setNeedsRange(first, needs.size());
                }
                if (atRunTime != null) {
                    openAtRunTime(objects.get(i), atRunTime);
                }
            }
            return new Closure(objects, needs, opened);
        } finally {
            // The slots are shared, and the next process must find them empty.
            for (int i = 0; i < occupiedSlots.size(); i++) {
                occupiedSlots.get(i).occupant = null;
            }
        }
    }

    private void loadRoot(String path) {
        PathProbe probe = loadables.search().probe();
        Attempt start = probe.at(Via.ROOT, "", null, path);
        LoadedObject root = mapOnce(start, loadables.at(start), null);
        String interpreter = root.elf().interpreter();
        // Qt has a library with an empty PT_INTERP. That only keeps it from being run as a program.
        if (interpreter != null && !(interpreter.isEmpty() && root.elf().kind() == ElfKind.LIBRARY)) {
            Attempt attempt = probe.at(Via.INTERPRETER, interpreter, null, interpreter);
            Loadable.Request request =
                    new Loadable.Request(interpreter, loadables.slot(interpreter), /* required= */ true);
            applyResult(root, request, loadables.resultOf(attempt.outcome().endsSearch() ? attempt : null));
        }
    }

    private void openAtRunTime(LoadedObject opener, RunTimeNeeds atRunTime) {
        Node program = objects.get(0).node();
        for (RunTimeNeed need : atRunTime.of(opener.node())) {
            // Plug-ins that all open one another would otherwise cost the square of their number in each process.
            if ((atRunTime.isGivenByUser(need) && !followedHere.add(need))
                    || (atRunTime.opens(need, program) && followedByOtherPlugIns.contains(need))) {
                continue;
            }
            List<String> paths = new ArrayList<>();
            boolean isPerGpu = need.isPerGpu();
            for (String place : atRunTime.places(need, opener.node(), opener.origin(), program)) {
                if (RunTimeNeed.isName(place)) {
                    // Names are alternatives, and the first that is found counts.
                    LoadedObject library = paths.isEmpty() ? dlopen(opener, place) : null;
                    if (library != null) {
                        paths.add(library.found().path());
                    }
                } else if (isPerGpu || !isLibrary(place)) {
                    // Listed but not loaded: data, a program, or a plug-in that only one GPU needs.
                    paths.add(place);
                } else if (dlopen(opener, place) != null) {
                    paths.add(place);
                }
            }
            if (paths.isEmpty() && need.strength() == RunTimeNeed.Strength.NEEDED && need.isSearchedFor()) {
                // A required request records the miss in the closure.
                request(opener, new Loadable.Request(need.what(), loadables.slot(need.what()), /* required= */ true));
            }
            if (atRunTime.opens(need, program) && paths.size() == need.places().size()) {
                followedByOtherPlugIns.add(need);
            }
            opened.add(new Opened(opener.node(), need, paths));
        }
    }

    private boolean isLibrary(String path) {
        FileTree tree = loadables.search().probe().tree();
        ElfFacts elf = tree.find(path).flatMap(Node::elf).orElse(null);
        return elf != null && elf.kind() == ElfKind.LIBRARY;
    }

    /** Null if the library is not found, which is not recorded as a miss. */
    private @Nullable LoadedObject dlopen(LoadedObject opener, String name) {
        Slot slot = loadables.slot(name);
        request(opener, new Loadable.Request(name, slot, /* required= */ false));
        return slot.occupant;
    }

    private void request(LoadedObject requester, Loadable.Request... requests) {
        for (Loadable.Request request : requests) {
            LoadedObject loaded = request.slot.occupant;
            if (loaded != null) {
                needs.add(new Need(requester, request.name, loaded, null));
            } else {
                applyResult(requester, request, search(requester, request));
            }
        }
    }

    private Loadable.Result search(LoadedObject requester, Loadable.Request request) {
        if (hasHost && loadedByHost.containsKey(request.name)) {
            return loadables.resultOf(loadedByHost.get(request.name));
        }
        if (request.cachedResult != null) {
            return request.cachedResult;
        }
        Loadable.Result result = loadables.resultOf(loadables.search().find(request.name, requester));
        if (loadables.search().isSameInEveryProcess(request.name, requester)) {
            request.cachedResult = result;
        }
        return result;
    }

    private void applyResult(LoadedObject requester, Loadable.Request request, Loadable.Result result) {
        if (result.end() != null && result.library() != null) {
            LoadedObject provider = mapOnce(result.end(), result.library(), requester);
            occupy(request.slot, provider);
            needs.add(new Need(requester, request.name, provider, result.end()));
        } else if (request.required) {
            needs.add(new Need(requester, request.name, null, result.end()));
        }
    }

    /**
     * Adds a file to the process, unless it is there already. ld.so also knows an object by its path; that needs no
     * slot, as a request for the path leads to the same file.
     */
    private LoadedObject mapOnce(Attempt found, Loadable loadable, @Nullable LoadedObject loader) {
        LoadedObject alreadyLoaded = loadable.file().occupant;
        if (alreadyLoaded != null) {
            return alreadyLoaded;
        }
        LoadedObject object = new LoadedObject(found, loadable, loader, loader == null ? python : loader);
        objects.add(object);
        occupy(loadable.file(), object);
        if (loadable.soname() != null) {
            occupy(loadable.soname(), object);
        }
        return object;
    }

    private void occupy(Slot slot, LoadedObject object) {
        if (slot.occupant == null) {
            slot.occupant = object;
            occupiedSlots.add(slot);
        }
    }
}
