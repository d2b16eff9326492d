package org.rocmaudit.internal.judge.load.loader;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One step of ld.so's search. All processes share what it has found. */
final class SearchStep {
    static final SearchStep NONE = new SearchStep((name, withAbsent) -> List.of());

    private final Places places;
    private final Map<String, Optional<Attempt>> ends = new HashMap<>(0);

    /** The places that a step tries for a name, up to the one that ends it. */
    @FunctionalInterface
    interface Places {
        /** Places where there is nothing at all matter only to an explanation, and may be left out. */
        List<Attempt> tryAll(String name, boolean withAbsent);
    }

    SearchStep(Places places) {
        this.places = places;
    }

    /** The place that ends the whole search, if this step has one. */
    @Nullable
    Attempt end(String name) {
        if (this == NONE) {
            return null;
        }
        Optional<Attempt> end = ends.get(name);
        if (end == null) {
            end = Attempt.endOf(places.tryAll(name, false));
            ends.put(name, end);
        }
        return end.orElse(null);
    }

    List<Attempt> attempts(String name, boolean withAbsent) {
        return places.tryAll(name, withAbsent);
    }
}
