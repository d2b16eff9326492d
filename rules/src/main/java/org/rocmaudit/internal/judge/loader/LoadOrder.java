package org.rocmaudit.internal.judge.loader;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.Node;

/** One simulated start of a process: breadth first, reusing what is already loaded. */
final class LoadOrder {
    private final LibrarySearch search;
    private final Function<String, Optional<Node>> supplied;
    private final List<LoadedObject> objects = new ArrayList<>();
    private final List<Need> needs = new ArrayList<>();
    private final Map<String, LoadedObject> byName = new HashMap<>();
    private final IdentityHashMap<Entry, LoadedObject> byInode = new IdentityHashMap<>();

    LoadOrder(LibrarySearch search, Function<String, Optional<Node>> supplied) {
        this.search = search;
        this.supplied = supplied;
    }

    /** Loads a binary, then each library that {@code opened} says an object opens at run time. */
    Closure load(String path, Function<LoadedObject, List<String>> opened) {
        LoadedObject root = register(search.attempt(Via.ROOT, "", null, path), null);
        String interpreter = root.elf().interpreter();
        if (interpreter != null) {
            settle(root, interpreter, List.of(search.attempt(Via.INTERPRETER, interpreter, null, interpreter)), true);
        }
        int linked = 0;
        for (int i = 0; i < objects.size(); i++) {
            // dlopen happens only after everything linked so far is loaded.
            while (linked < objects.size()) {
                LoadedObject object = objects.get(linked++);
                object.elf().linkage().needed().forEach(name -> request(object, name, true));
                object.elf().linkage().optional().forEach(name -> request(object, name, false));
            }
            LoadedObject opener = objects.get(i);
            opened.apply(opener).forEach(name -> request(opener, name, true));
        }
        return new Closure(objects, needs);
    }

    private void request(LoadedObject requester, String written, boolean required) {
        String name = search.system().expand(written, requester.origin()).orElse(written);
        LoadedObject loaded = byName.get(name);
        if (loaded != null) {
            needs.add(new Need(requester, name, loaded, List.of()));
            return;
        }
        List<Attempt> tried = search.search(name, requester, objects.get(0));
        if (tried.stream().noneMatch(attempt -> attempt.outcome().endsSearch())) {
            supplied.apply(name).ifPresent(node -> tried.add(search.attempt(Via.SUPPLIED, "", null, node.path())));
        }
        settle(requester, name, tried, required);
    }

    private void settle(LoadedObject requester, String name, List<Attempt> tried, boolean required) {
        Attempt last = tried.isEmpty() ? null : tried.get(tried.size() - 1);
        if (last != null && last.outcome() == Attempt.Outcome.FOUND) {
            LoadedObject same = byInode.get(requireNonNull(last.lookup().node()).entry());
            LoadedObject provider = same != null ? same : register(last, requester);
            byName.put(name, provider);
            needs.add(new Need(requester, name, provider, List.of(last)));
        } else if (required) {
            needs.add(new Need(requester, name, null, tried));
        }
    }

    private LoadedObject register(Attempt found, @Nullable LoadedObject loader) {
        LoadedObject object = new LoadedObject(found, loader);
        objects.add(object);
        byInode.put(object.node().entry(), object);
        byName.putIfAbsent(found.path(), object);
        String soname = object.elf().linkage().soname();
        if (soname != null) {
            byName.putIfAbsent(soname, object);
        }
        return object;
    }
}
