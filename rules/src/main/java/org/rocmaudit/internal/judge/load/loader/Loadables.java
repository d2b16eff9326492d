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

/** The cache of {@link Loadable}s for one architecture. Each file is prepared once, however many processes load it. */
final class Loadables {
    private final LibrarySearch search;
    private final IntSupplier numbers;
    private final boolean keepsSpelling;
    private final Map<String, Loadable> byPath = new HashMap<>();
    private final Map<Node, Boolean> extendsOrigin = new HashMap<>();
    private final Map<String, Slot> nameSlots = new HashMap<>();
    private final IdentityHashMap<Entry, Slot> fileSlots = new IdentityHashMap<>();

    /**
     * ld.so expands $ORIGIN to the path by which it reached a file, such as /opt/bin/../lib, so one file can have a
     * different $ORIGIN in every process. To share the work, the real directory stands for all of them.
     *
     * @param keepsSpelling true to keep ld.so's spelling instead, for paths that are shown to the user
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
            String origin = originOf(found);
            known = byPath.computeIfAbsent(
                    PosixPath.join(origin, PosixPath.name(found.path())), path -> prepare(found.file(), origin));
            byPath.put(found.path(), known);
        }
        return known;
    }

    private String originOf(Attempt found) {
        String spelled = found.origin();
        String real = search.probe().tree().find(spelled).map(Node::path).orElse(spelled);
        if (keepsSpelling || real.equals(spelled)) {
            return spelled;
        }
        return extendsOrigin.computeIfAbsent(found.file(), Loadables::extendsOriginAsText) ? spelled : real;
    }

    /** Whether a tag has an entry like $ORIGIN.libs, whose meaning depends on how the directory is spelled. */
    private static boolean extendsOriginAsText(Node file) {
        Linkage linkage = file.elf().orElseThrow().linkage();
        return Stream.concat(linkage.searchPath().stream(), linkage.needed().stream())
                .filter(entry -> entry.contains("ORIGIN") && !entry.startsWith("$ORIGIN/"))
                .anyMatch(entry -> !entry.matches("\\$ORIGIN|\\$\\{ORIGIN\\}(/.*)?"));
    }

    Slot slot(String name) {
        return nameSlots.computeIfAbsent(name, key -> new Slot());
    }

    private Loadable prepare(Node file, String origin) {
        ElfFacts elf = file.elf().orElseThrow();
        Linkage linkage = elf.linkage();
        List<Loadable.Request> linked = requests(linkage.needed(), origin, /* required= */ true);
        linked.addAll(requests(linkage.optional(), origin, /* required= */ false));
        return new Loadable(
                numbers.getAsInt(),
                file,
                elf,
                fileSlots.computeIfAbsent(file.entry(), entry -> new Slot()),
                linkage.soname() == null ? null : slot(linkage.soname()),
                search.searchPathOf(file, origin),
                linkage.rpath() != null && linkage.runpath() == null,
                linked.toArray(Loadable.Request[]::new));
    }

    private List<Loadable.Request> requests(List<String> written, String origin, boolean required) {
        List<Loadable.Request> expanded = new ArrayList<>(written.size());
        for (String entry : written) {
            String name = search.system().expand(entry, origin).orElse(entry);
            expanded.add(new Loadable.Request(name, slot(name), required));
        }
        return expanded;
    }
}
