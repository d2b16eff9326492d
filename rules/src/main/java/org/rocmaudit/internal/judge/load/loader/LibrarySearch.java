package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;

/** ld.so's search for one name that is not loaded yet. */
final class LibrarySearch {
    /** An explanation goes on to later search paths, but stops listing the directories there that have nothing. */
    private static final int MOST_ABSENT_PLACES = 200;

    private final Candidate candidate;
    private final SystemPaths system;
    private final List<String> libraryPath;
    private final Predicate<String> mayExist;
    private final Map<String, String> sharedElements = new HashMap<>();
    private final Map<String, SearchStep> libraryPathByOrigin = new HashMap<>();
    private final boolean libraryPathMoves;
    private final List<SearchStep> lastSteps;
    private final List<SearchStep> lastStepsWithoutDefaults;

    /** {@code supplied} gives a library of the context that is taken to be reachable by its name. */
    LibrarySearch(
            Candidate candidate,
            SystemPaths system,
            LibraryCache cache,
            List<String> libraryPath,
            Function<String, Optional<Node>> supplied,
            Predicate<String> mayExist) {
        this.candidate = candidate;
        this.system = system;
        this.libraryPath = libraryPath;
        this.mayExist = mayExist;
        libraryPathMoves = libraryPath.stream().anyMatch(entry -> entry.contains("ORIGIN"));
        Function<String, Optional<String>> rebuilt = name -> cache.afterLdconfig(name, candidate.abi(), system);
        Function<String, Optional<String>> cached =
                cache.isStored() ? name -> cache.stored(name, candidate.abi()) : rebuilt;
        Function<String, Optional<String>> stale = cache.isStored() ? rebuilt : name -> Optional.empty();
        SearchStep byName = onePlace(Via.SUPPLIED, name -> supplied.apply(name).map(Node::path));
        lastSteps = List.of(
                onePlace(Via.CACHE, cached),
                list(Via.DEFAULTS, system.defaults(), "/", null),
                onePlace(Via.STALE_CACHE, stale),
                byName);
        lastStepsWithoutDefaults = List.of(
                onePlace(Via.CACHE, outsideDefaults(cached)),
                onePlace(Via.STALE_CACHE, outsideDefaults(stale)),
                byName);
    }

    private Function<String, Optional<String>> outsideDefaults(Function<String, Optional<String>> cache) {
        return name -> cache.apply(name).filter(path -> !system.isUnderDefault(path));
    }

    SystemPaths system() {
        return system;
    }

    Candidate candidate() {
        return candidate;
    }

    /** The place at which the search ends, with a library or with an error. No requester means one without tags. */
    @Nullable
    Attempt find(String name, @Nullable LoadedObject requester) {
        return inOrder(name, requester, mayExist.test(name), step -> step.end(name));
    }

    /** Whether the search never gets to the RPATH of a loader, or to a path that depends on the program. */
    boolean isSameInEveryProcess(String name, LoadedObject requester) {
        Loadable own = requester.loadable();
        return name.indexOf('/') >= 0
                || (own.lendsRpath() && own.searchPath().end(name) != null)
                || (!libraryPathMoves && (own.elf().linkage().runpath() != null || !mayExist.test(name)));
    }

    /** The places tried, in order. Only the last can be a success. */
    List<Attempt> explain(String name, @Nullable LoadedObject requester) {
        List<Attempt> tried = new ArrayList<>();
        inOrder(name, requester, true, step -> {
            List<Attempt> here = step.attempts(name, tried.size() < MOST_ABSENT_PLACES);
            tried.addAll(here);
            return Attempt.endOf(here).orElse(null);
        });
        return tried;
    }

    private @Nullable Attempt inOrder(
            String name,
            @Nullable LoadedObject requester,
            boolean withRpaths,
            Function<SearchStep, @Nullable Attempt> ask) {
        Attempt end = null;
        if (name.indexOf('/') >= 0) {
            Attempt direct = candidate.at(Via.PATH, name, requester == null ? null : requester.node(), name);
            end = ask.apply(new SearchStep((any, withAbsent) -> List.of(direct)));
            return end != null ? end : ask.apply(lastSteps.get(lastSteps.size() - 1));
        }
        Linkage linkage = requester == null ? Linkage.NONE : requester.elf().linkage();
        if (withRpaths && requester != null && linkage.runpath() == null) {
            for (LoadedObject at = requester.nearestRpath(); at != null && end == null; at = at.nextRpath()) {
                end = ask.apply(at.loadable().searchPath());
            }
        }
        if (end == null && !libraryPath.isEmpty()) {
            end = ask.apply(libraryPath(
                    requester == null || !libraryPathMoves
                            ? "/"
                            : requester.root().origin()));
        }
        if (end == null && requester != null && linkage.runpath() != null) {
            end = ask.apply(requester.loadable().searchPath());
        }
        List<SearchStep> last = linkage.noDefaultLibraries() ? lastStepsWithoutDefaults : lastSteps;
        for (int i = 0; i < last.size() && end == null; i++) {
            end = ask.apply(last.get(i));
        }
        return end;
    }

    private SearchStep libraryPath(String origin) {
        return libraryPathByOrigin.computeIfAbsent(origin, key -> list(Via.LIBRARY_PATH, libraryPath, origin, null));
    }

    /** The step for a file's RUNPATH or RPATH. */
    SearchStep searchPathOf(Node file, String origin) {
        Linkage linkage = file.elf().orElseThrow().linkage();
        if (linkage.runpath() == null && linkage.rpath() == null) {
            return SearchStep.NONE;
        }
        return list(linkage.runpath() != null ? Via.RUNPATH : Via.RPATH, linkage.searchPath(), origin, file);
    }

    private SearchStep onePlace(Via via, Function<String, Optional<String>> place) {
        return new SearchStep((name, withAbsent) -> place.apply(name)
                .map(path -> List.of(candidate.at(via, "", null, path)))
                .orElse(List.of()));
    }

    private SearchStep list(Via via, List<String> written, String origin, @Nullable Node owner) {
        List<String> elements = new ArrayList<>();
        List<@Nullable Node> places = new ArrayList<>();
        for (String element : written) {
            // A relative entry depends on the working directory, so it proves nothing.
            String path = system.expand(element, origin).orElse("");
            if (path.startsWith("/")) {
                // Thousands of files may repeat the same long list.
                elements.add(sharedElements.computeIfAbsent(element, same -> same));
                places.add(candidate.tree().find(path).filter(Node::isDirectory).orElse(null));
            }
        }
        return new SearchStep((name, withAbsent) -> {
            List<Attempt> tried = new ArrayList<>(1);
            for (int i = 0; i < places.size(); i++) {
                Node directory = places.get(i);
                if (withAbsent || (directory != null && directory.hasChild(name))) {
                    String path = PosixPath.join(
                            system.expand(elements.get(i), origin).orElseThrow(), name);
                    Attempt attempt = candidate.at(via, elements.get(i), owner, path);
                    tried.add(attempt);
                    if (attempt.outcome().endsSearch()
                            || (attempt.outcome() == Attempt.Outcome.LOOP && directory != null)) {
                        break;
                    }
                }
            }
            return tried;
        });
    }
}
