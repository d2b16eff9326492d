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

/**
 * ld.so's search for a library that is not loaded yet: RPATH, LD_LIBRARY_PATH, RUNPATH, ld.so.cache and the default
 * directories, in that order.
 */
final class LibrarySearch {
    /** Once an explanation lists this many paths, its later steps list only the paths at which something exists. */
    private static final int MOST_ABSENT_PLACES = 200;

    private final PathProbe probe;
    private final SystemPaths system;
    private final List<String> libraryPath;
    private final Predicate<String> mayExist;
    private final Map<String, String> internedElements = new HashMap<>();
    private final Map<String, SearchStep> libraryPathByOrigin = new HashMap<>();
    private final boolean libraryPathUsesOrigin;
    private final SearchStep suppliedStep;
    private final List<SearchStep> lastSteps;
    private final List<SearchStep> lastStepsWithoutDefaults;

    /**
     * The search of one architecture.
     *
     * @param supplied finds a library in context that has no place in the tree, and so counts as found by its name
     * @param mayExist false for a name that no file in the tree has; the search then skips the RPATHs
     */
    LibrarySearch(
            PathProbe probe,
            SystemPaths system,
            LibraryCache cache,
            List<String> libraryPath,
            Function<String, Optional<Node>> supplied,
            Predicate<String> mayExist) {
        this.probe = probe;
        this.system = system;
        this.libraryPath = libraryPath;
        this.mayExist = mayExist;
        libraryPathUsesOrigin = libraryPath.stream().anyMatch(entry -> entry.contains("ORIGIN"));
        // A stored cache may be stale. What only a rebuilt one has is found late, so that it can be reported.
        Function<String, Optional<String>> cached = name -> cache.lookUp(name, probe.abi(), system);
        Function<String, Optional<String>> stale =
                name -> cache.mayBeStale() ? cache.afterLdconfig(name, probe.abi(), system) : Optional.empty();
        suppliedStep = singlePath(Via.SUPPLIED, name -> supplied.apply(name).map(Node::path));
        lastSteps = List.of(
                singlePath(Via.CACHE, cached),
                directoryList(Via.DEFAULTS, system.defaults(), "/", null),
                singlePath(Via.STALE_CACHE, stale),
                suppliedStep);
        lastStepsWithoutDefaults = List.of(
                singlePath(Via.CACHE, outsideDefaults(cached)),
                singlePath(Via.STALE_CACHE, outsideDefaults(stale)),
                suppliedStep);
    }

    private Function<String, Optional<String>> outsideDefaults(Function<String, Optional<String>> cache) {
        return name -> cache.apply(name).filter(path -> !system.isUnderDefault(path));
    }

    SystemPaths system() {
        return system;
    }

    PathProbe probe() {
        return probe;
    }

    /**
     * The attempt that ends the search, with a library or an error; null if no step has the name.
     *
     * @param requester null for a caller without RPATH or RUNPATH
     */
    @Nullable
    Attempt find(String name, @Nullable LoadedObject requester) {
        return search(name, requester, mayExist.test(name), step -> step.end(name));
    }

    /** Whether the result may be cached: it depends neither on an inherited RPATH nor on the program's directory. */
    boolean isSameInEveryProcess(String name, LoadedObject requester) {
        Loadable own = requester.loadable();
        boolean isPath = name.indexOf('/') >= 0;
        if (isPath || (own.lendsRpath() && own.searchPath().end(name) != null)) {
            return true;
        }
        boolean skipsRpaths = own.elf().linkage().runpath() != null || !mayExist.test(name);
        return skipsRpaths && !libraryPathUsesOrigin;
    }

    /** The paths tried, in order. Only the last can be a success. */
    List<Attempt> explain(String name, @Nullable LoadedObject requester) {
        List<Attempt> tried = new ArrayList<>();
        search(
                name,
                requester,
                /* withRpaths= */ true,
                step -> {
                    List<Attempt> here = step.attempts(name, tried.size() < MOST_ABSENT_PLACES);
                    tried.addAll(here);
                    return Attempt.endOf(here).orElse(null);
                });
        return tried;
    }

    /** Calls {@code tryStep} on each step in ld.so's order, until one gives an attempt that ends the search. */
    private @Nullable Attempt search(
            String name,
            @Nullable LoadedObject requester,
            boolean withRpaths,
            Function<SearchStep, @Nullable Attempt> tryStep) {
        Attempt end = null;
        if (name.indexOf('/') >= 0) {
            Attempt direct = probe.at(Via.PATH, name, requester == null ? null : requester.node(), name);
            end = tryStep.apply(new SearchStep((any, withAbsent) -> List.of(direct)));
            return end != null ? end : tryStep.apply(suppliedStep);
        }
        Linkage linkage = requester == null ? Linkage.NONE : requester.elf().linkage();
        if (withRpaths && requester != null && linkage.runpath() == null) {
            for (LoadedObject owner = requester.nearestRpath();
                    owner != null && end == null;
                    owner = owner.nextRpath()) {
                end = tryStep.apply(owner.loadable().searchPath());
            }
        }
        if (end == null && !libraryPath.isEmpty()) {
            // In LD_LIBRARY_PATH, $ORIGIN is the program's directory.
            String origin = requester != null && libraryPathUsesOrigin
                    ? requester.root().origin()
                    : "/";
            end = tryStep.apply(libraryPathStep(origin));
        }
        if (end == null && requester != null && linkage.runpath() != null) {
            end = tryStep.apply(requester.loadable().searchPath());
        }
        List<SearchStep> last = linkage.noDefaultLibraries() ? lastStepsWithoutDefaults : lastSteps;
        for (int i = 0; i < last.size() && end == null; i++) {
            end = tryStep.apply(last.get(i));
        }
        return end;
    }

    private SearchStep libraryPathStep(String origin) {
        return libraryPathByOrigin.computeIfAbsent(
                origin, key -> directoryList(Via.LIBRARY_PATH, libraryPath, origin, null));
    }

    /** The step for a file's RUNPATH or RPATH. */
    SearchStep searchPathOf(Node file, String origin) {
        Linkage linkage = file.elf().orElseThrow().linkage();
        if (linkage.runpath() == null && linkage.rpath() == null) {
            return SearchStep.NONE;
        }
        return directoryList(linkage.runpath() != null ? Via.RUNPATH : Via.RPATH, linkage.searchPath(), origin, file);
    }

    private SearchStep singlePath(Via via, Function<String, Optional<String>> pathOfName) {
        return new SearchStep((name, withAbsent) -> pathOfName
                .apply(name)
                .map(path -> List.of(probe.at(via, "", null, path)))
                .orElse(List.of()));
    }

    private SearchStep directoryList(Via via, List<String> written, String origin, @Nullable Node owner) {
        List<String> elements = new ArrayList<>();
        List<@Nullable Node> directories = new ArrayList<>();
        for (String element : written) {
            // A relative entry depends on the working directory, so it proves nothing.
            String path = system.expand(element, origin).orElse("");
            if (path.startsWith("/")) {
                // Thousands of files may repeat the same long list, so they share its strings.
                elements.add(internedElements.computeIfAbsent(element, same -> same));
                directories.add(
                        probe.tree().find(path).filter(Node::isDirectory).orElse(null));
            }
        }
        return new SearchStep((name, withAbsent) -> {
            List<Attempt> tried = new ArrayList<>(1);
            for (int i = 0; i < directories.size(); i++) {
                Node directory = directories.get(i);
                if (withAbsent || (directory != null && directory.hasChild(name))) {
                    String path = PosixPath.join(
                            system.expand(elements.get(i), origin).orElseThrow(), name);
                    Attempt attempt = probe.at(via, elements.get(i), owner, path);
                    tried.add(attempt);
                    boolean loopEndsList = attempt.outcome() == Attempt.Outcome.LOOP && directory != null;
                    if (attempt.outcome().endsSearch() || loopEndsList) {
                        break;
                    }
                }
            }
            return tried;
        });
    }
}
