package org.rocmaudit.internal.judge.load.loader;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One step of ld.so's search, such as one file's RUNPATH or the cache. Its results are cached for all processes. */
final class SearchStep {
    static final SearchStep NONE = new SearchStep((name, withAbsent) -> List.of());

    private final Places places;
    private final Map<String, Optional<Attempt>> endsByName = new HashMap<>(0);

    /** Tries the paths of a step for one name, up to the first that ends the step. */
    @FunctionalInterface
    interface Places {
        /** With {@code withAbsent}, also lists the paths at which nothing exists, which only an explanation needs. */
        List<Attempt> tryAll(String name, boolean withAbsent);
    }

    SearchStep(Places places) {
        this.places = places;
    }

    /** The attempt that ends the whole search; null if the search goes on to the next step. */
    @Nullable
    Attempt end(String name) {
        if (this == NONE) {
            return null;
        }
        Optional<Attempt> end = endsByName.get(name);
        if (end == null) {
            end = Attempt.endOf(places.tryAll(name, false));
            endsByName.put(name, end);
        }
        return end.orElse(null);
    }

    List<Attempt> attempts(String name, boolean withAbsent) {
        return places.tryAll(name, withAbsent);
    }
}
