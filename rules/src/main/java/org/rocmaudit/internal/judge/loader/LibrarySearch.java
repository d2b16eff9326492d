package org.rocmaudit.internal.judge.loader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Abi;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Linkage;
import org.rocmaudit.internal.facts.Lookup;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.place.Surroundings;

/** ld.so's search for one name that is not loaded yet. */
final class LibrarySearch {
    private static final int OSABI_GNU = 3;

    private final Surroundings surroundings;
    private final Abi abi;
    private final SystemPaths system;
    private final LibraryCache cache;
    private final List<String> libraryPath;
    private final Map<String, Lookup> lookups = new HashMap<>();

    LibrarySearch(Surroundings surroundings, Abi abi, LibraryCache cache, List<String> libraryPath) {
        this.surroundings = surroundings;
        this.abi = abi;
        this.system = SystemPaths.of(abi, surroundings.tree());
        this.cache = cache;
        this.libraryPath = libraryPath;
    }

    SystemPaths system() {
        return system;
    }

    /** The places tried, in order. Only the last can be a success. */
    List<Attempt> search(String name, LoadedObject requester, LoadedObject root) {
        List<Attempt> tried = new ArrayList<>();
        if (name.contains("/")) {
            tried.add(attempt(Via.PATH, name, requester.node(), name));
            return tried;
        }
        Linkage linkage = requester.elf().linkage();
        boolean hasRunpath = linkage.runpath() != null;
        for (LoadedObject at = hasRunpath ? null : requester; at != null; at = at.loader()) {
            Linkage inherited = at.elf().linkage();
            if (inherited.runpath() == null && searchList(Via.RPATH, inherited.searchPath(), at, name, tried)) {
                return tried;
            }
        }
        if (searchList(Via.LIBRARY_PATH, libraryPath, root, name, tried)
                || (hasRunpath && searchList(Via.RUNPATH, linkage.searchPath(), requester, name, tried))) {
            return tried;
        }
        Optional<String> cached = cache.isStored() ? cache.stored(name, abi) : cache.afterLdconfig(name, abi, system);
        if (searchCache(Via.CACHE, cached, linkage, tried)
                || (!linkage.noDefaultLibraries() && searchList(Via.DEFAULTS, system.defaults(), root, name, tried))) {
            return tried;
        }
        if (cache.isStored()) {
            searchCache(Via.STALE_CACHE, cache.afterLdconfig(name, abi, system), linkage, tried);
        }
        return tried;
    }

    private boolean searchCache(Via via, Optional<String> candidate, Linkage requester, List<Attempt> tried) {
        if (candidate.isEmpty() || (requester.noDefaultLibraries() && system.isUnderDefault(candidate.get()))) {
            return false;
        }
        Attempt attempt = attempt(via, "", null, candidate.get());
        tried.add(attempt);
        return attempt.outcome().endsSearch();
    }

    private boolean searchList(Via via, List<String> elements, LoadedObject owner, String name, List<Attempt> tried) {
        for (String element : elements) {
            // A relative entry depends on the working directory, so it proves nothing.
            String directory = system.expand(element, owner.origin()).orElse("");
            if (!directory.startsWith("/")) {
                continue;
            }
            Attempt attempt = attempt(via, element, owner.node(), PosixPath.join(directory, name));
            tried.add(attempt);
            if (attempt.outcome().endsSearch()) {
                return true;
            }
            if (attempt.outcome() == Attempt.Outcome.LOOP && lookup(directory).isDirectory()) {
                break;
            }
        }
        return false;
    }

    Attempt attempt(Via via, String element, @Nullable Node owner, String path) {
        Lookup lookup = path.startsWith("/") ? lookup(path) : new Lookup(null, List.of(), List.of(), null, path, false);
        return new Attempt(via, element, owner, path, lookup, judge(lookup, via));
    }

    private Lookup lookup(String path) {
        return lookups.computeIfAbsent(path, surroundings.tree()::resolve);
    }

    private Attempt.Outcome judge(Lookup lookup, Via via) {
        Node node = lookup.node();
        if (node == null) {
            if (lookup.loops()) {
                return Attempt.Outcome.LOOP;
            }
            return lookup.brokenLink() == null ? Attempt.Outcome.ABSENT : Attempt.Outcome.DANGLING;
        }
        ElfFacts elf = node.facts().elf();
        if (elf == null) {
            if (node.facts().problem() != null) {
                return Attempt.Outcome.UNREADABLE;
            }
            return node.facts().code().isEmpty() ? Attempt.Outcome.NOT_ELF : Attempt.Outcome.WRONG_ARCHITECTURE;
        }
        if (elf.abi().bits() != abi.bits()
                || elf.abi().machine() != abi.machine()
                || elf.abi().softFloatArm() != abi.softFloatArm()) {
            return Attempt.Outcome.WRONG_ARCHITECTURE;
        }
        if (via == Via.ROOT || via == Via.INTERPRETER) {
            return Attempt.Outcome.FOUND;
        }
        if (elf.abi().bigEndian() != abi.bigEndian() || (elf.osAbi() != 0 && elf.osAbi() != OSABI_GNU)) {
            return Attempt.Outcome.WRONG_ENCODING;
        }
        return elf.kind() == ElfKind.LIBRARY && elf.isLoadable()
                ? Attempt.Outcome.FOUND
                : Attempt.Outcome.NOT_A_LIBRARY;
    }
}
