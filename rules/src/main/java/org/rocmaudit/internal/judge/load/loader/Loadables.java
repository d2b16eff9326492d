package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;

/** Prepares each file for loading once, however many processes load it. */
final class Loadables {
    private final LibrarySearch search;

    private final IntSupplier numbers;
    private final boolean keepsSpelling;
    private final Map<String, Loadable> byPath = new HashMap<>();
    private final Map<Node, Boolean> extendsOrigin = new HashMap<>();
    private final Map<String, Slot> names = new HashMap<>();
    private final IdentityHashMap<Entry, Slot> files = new IdentityHashMap<>();

    /**
     * ld.so spells $ORIGIN as the path by which it came, so one file has other paths in every process. Unless they are
     * to be shown, the real directory stands for all of them.
     */
    Loadables(LibrarySearch search, IntSupplier numbers, boolean keepsSpelling) {

        this.search = search;

        this.numbers = numbers;
        this.keepsSpelling = keepsSpelling;
    }

    LibrarySearch search() {
        return search;
    }

    Loadable.Result resultOf(@Nullable Attempt end) {
        return new Loadable.Result(end, end != null && end.outcome() == Attempt.Outcome.FOUND ? at(end) : null);
    }

    Loadable at(Attempt found) {
        Loadable known = byPath.get(found.path());
        if (known == null) {
            String real = search.candidate()
                    .tree()
                    .find(found.origin())
                    .map(Node::path)
                    .orElse(found.origin());
            String origin = keepsSpelling
                            || (!real.equals(found.origin())
                                    && extendsOrigin.computeIfAbsent(found.file(), Loadables::extendsOriginAsText))
                    ? found.origin()
                    : real;
            known = byPath.computeIfAbsent(
                    PosixPath.join(origin, PosixPath.name(found.path())), path -> prepare(found.file(), origin));
            byPath.put(found.path(), known);
        }
        return known;
    }

    /** As in $ORIGIN.libs, where the directory's name matters and not only the place. */
    private static boolean extendsOriginAsText(Node file) {
        Linkage linkage = file.elf().orElseThrow().linkage();
        return Stream.concat(linkage.searchPath().stream(), linkage.needed().stream())
                .filter(entry -> entry.contains("ORIGIN") && !entry.startsWith("$ORIGIN/"))
                .anyMatch(entry -> !entry.matches("\\$ORIGIN|\\$\\{ORIGIN\\}(/.*)?"));
    }

    Slot slot(String name) {
        return names.computeIfAbsent(name, key -> new Slot());
    }

    private Loadable prepare(Node file, String origin) {
        ElfFacts elf = file.elf().orElseThrow();
        Linkage linkage = elf.linkage();
        List<Loadable.Request> linked = requests(linkage.needed(), origin, true);
        linked.addAll(requests(linkage.optional(), origin, false));
        return new Loadable(
                numbers.getAsInt(),
                file,
                elf,
                files.computeIfAbsent(file.entry(), entry -> new Slot()),
                linkage.soname() == null ? null : slot(linkage.soname()),
                search.searchPathOf(file, origin),
                linkage.rpath() != null && linkage.runpath() == null,
                linked.toArray(Loadable.Request[]::new));
    }

    private List<Loadable.Request> requests(List<String> written, String origin, boolean required) {
        List<Loadable.Request> expanded = new ArrayList<>(written.size());
        for (String each : written) {
            String name = search.system().expand(each, origin).orElse(each);
            expanded.add(new Loadable.Request(name, slot(name), required));
        }
        return expanded;
    }
}
