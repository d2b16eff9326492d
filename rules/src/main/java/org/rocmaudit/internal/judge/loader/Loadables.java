package org.rocmaudit.internal.judge.loader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.Linkage;

/** Prepares each file for loading once, however many processes load it. */
final class Loadables {
    private final LibrarySearch search;
    private final Function<ElfFacts, List<String>> opensAtRunTime;
    private final Map<String, Loadable> byPath = new HashMap<>();
    private final Map<String, Loadable.Request> requests = new HashMap<>();
    private final IdentityHashMap<Entry, Slot> files = new IdentityHashMap<>();

    Loadables(LibrarySearch search, Function<ElfFacts, List<String>> opensAtRunTime) {
        this.search = search;
        this.opensAtRunTime = opensAtRunTime;
    }

    LibrarySearch search() {
        return search;
    }

    Loadable at(Attempt found) {
        Loadable known = byPath.get(found.path());
        if (known == null) {
            known = prepare(found);
            byPath.put(found.path(), known);
        }
        return known;
    }

    Loadable.Request request(String name) {
        return requests.computeIfAbsent(name, key -> new Loadable.Request(key, new Slot(), true));
    }

    private Loadable prepare(Attempt found) {
        ElfFacts elf = found.file().elf().orElseThrow();
        Linkage linkage = elf.linkage();
        Slot path = request(found.path()).slot();
        List<Loadable.Request> linked = requests(linkage.needed(), found);
        for (Loadable.Request optional : requests(linkage.optional(), found)) {
            linked.add(new Loadable.Request(optional.name(), optional.slot(), false));
        }
        return new Loadable(
                files.computeIfAbsent(found.file().entry(), entry -> new Slot()),
                linkage.soname() == null
                        ? List.of(path)
                        : List.of(path, request(linkage.soname()).slot()),
                search.searchPathOf(found),
                linked,
                requests(opensAtRunTime.apply(elf), found));
    }

    private List<Loadable.Request> requests(List<String> written, Attempt requester) {
        List<Loadable.Request> expanded = new ArrayList<>(written.size());
        String origin = requester.origin();
        for (String name : written) {
            expanded.add(request(search.system().expand(name, origin).orElse(name)));
        }
        return expanded;
    }
}
