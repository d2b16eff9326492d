package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;

/** One simulated start of a process: breadth first, reusing what is already loaded. */
final class LoadOrder {
    private final Loadables loadables;
    private final Map<String, Attempt> inHost;
    // The launcher turns type profiles off, so calls through List would stay slow in these hottest of loops.
    private final ArrayList<LoadedObject> objects = new ArrayList<>();
    private final ArrayList<Need> needs = new ArrayList<>();
    private final ArrayList<Slot> taken = new ArrayList<>();
    private final List<Opened> opened = new ArrayList<>(0);
    private final boolean hasHost;

    /** {@code inHost} is what the process that opens a plug-in has loaded before, by name. */
    LoadOrder(Loadables loadables, Map<String, Attempt> inHost) {
        this.loadables = loadables;
        this.inHost = inHost;
        this.hasHost = !inHost.isEmpty();
    }

    /** Loads a binary and, if asked, the libraries that are known to be opened at run time. */
    Closure load(String path, @Nullable RunTimeNeeds atRunTime) {
        try {
            Candidate candidate = loadables.search().candidate();
            Attempt start = candidate.at(Via.ROOT, "", null, path);
            LoadedObject root = map(start, loadables.at(start), null);
            String interpreter = root.elf().interpreter();
            if (interpreter != null) {
                Attempt place = candidate.at(Via.INTERPRETER, interpreter, null, interpreter);
                settle(
                        root,
                        new Loadable.Request(interpreter, loadables.slot(interpreter), true),
                        loadables.resultOf(place.outcome().endsSearch() ? place : null));
            }
            int linked = 0;
            for (int i = 0; i < objects.size(); i++) {
                // dlopen happens only after everything linked so far is loaded.
                for (; linked < objects.size(); linked++) {
                    LoadedObject object = objects.get(linked);
                    int first = linked == 0 ? 0 : needs.size();
                    request(object, object.loadable().linked());
                    object.linkedAt(first, needs.size());
                }
                if (atRunTime != null) {
                    open(objects.get(i), atRunTime);
                }
            }
            return new Closure(objects, needs, opened);
        } finally {
            for (int i = 0; i < taken.size(); i++) {
                taken.get(i).occupant = null;
            }
        }
    }

    private void open(LoadedObject opener, RunTimeNeeds atRunTime) {
        for (RunTimeNeed need : atRunTime.of(opener.node())) {
            List<String> paths = new ArrayList<>();
            for (String place : atRunTime.places(
                    need, opener.node(), opener.origin(), objects.get(0).node())) {
                boolean byName = RunTimeNeed.isName(place);
                if (!byName && (need.isPerGpu() || !isLibrary(place))) {
                    paths.add(place);
                } else if (!byName || paths.isEmpty()) {
                    dlopen(opener, place, false)
                            .ifPresent(library ->
                                    paths.add(byName ? library.found().path() : place));
                }
            }
            if (paths.isEmpty() && need.strength() == RunTimeNeed.Strength.NEEDED && need.isSearchedFor()) {
                dlopen(opener, need.what(), true);
            }
            opened.add(new Opened(opener.node(), need, paths));
        }
    }

    private boolean isLibrary(String path) {
        return loadables
                .search()
                .candidate()
                .tree()
                .find(path)
                .flatMap(Node::elf)
                .filter(elf -> elf.kind() == ElfKind.LIBRARY)
                .isPresent();
    }

    private Optional<LoadedObject> dlopen(LoadedObject opener, String name, boolean required) {
        Slot slot = loadables.slot(name);
        request(opener, new Loadable.Request[] {new Loadable.Request(name, slot, required)});
        return Optional.ofNullable(slot.occupant);
    }

    private void request(LoadedObject requester, Loadable.Request[] requests) {
        for (Loadable.Request request : requests) {
            LoadedObject loaded = request.slot.occupant;
            if (loaded != null) {
                needs.add(new Need(requester, request.name, loaded, null));
            } else {
                settle(requester, request, search(requester, request));
            }
        }
    }

    private Loadable.Result search(LoadedObject requester, Loadable.Request request) {
        if (hasHost && inHost.containsKey(request.name)) {
            return loadables.resultOf(inHost.get(request.name));
        }
        if (request.always != null) {
            return request.always;
        }
        Loadable.Result result = loadables.resultOf(loadables.search().find(request.name, requester));
        if (loadables.search().isSameInEveryProcess(request.name, requester)) {
            request.always = result;
        }
        return result;
    }

    private void settle(LoadedObject requester, Loadable.Request request, Loadable.Result result) {
        if (result.end() != null && result.library() != null) {
            LoadedObject provider = map(result.end(), result.library(), requester);
            take(request.slot, provider);
            needs.add(new Need(requester, request.name, provider, result.end()));
        } else if (request.required) {
            needs.add(new Need(requester, request.name, null, result.end()));
        }
    }

    /** ld.so also knows an object by its path, but a request for that path leads to the same file anyway. */
    private LoadedObject map(Attempt found, Loadable loadable, @Nullable LoadedObject loader) {
        LoadedObject same = loadable.file().occupant;
        if (same != null) {
            return same;
        }
        LoadedObject object = new LoadedObject(found, loadable, loader);
        objects.add(object);
        take(loadable.file(), object);
        if (loadable.soname() != null) {
            take(loadable.soname(), object);
        }
        return object;
    }

    private void take(Slot slot, LoadedObject object) {
        if (slot.occupant == null) {
            slot.occupant = object;
            taken.add(slot);
        }
    }
}
