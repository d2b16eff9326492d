package org.rocmaudit.internal.judge.loader;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One request for a library, and how it ended.
 *
 * @param attempts the places tried, kept only where nothing was found
 */
public record Need(
        LoadedObject requester, String name, @Nullable LoadedObject provider, List<Attempt> attempts) {
    public boolean isMissing() {
        return provider == null;
    }

    public boolean endsIn(Predicate<Attempt.Outcome> outcome) {
        return !attempts.isEmpty()
                && outcome.test(attempts.get(attempts.size() - 1).outcome());
    }

    /** Whether this request is the one that brought its provider into the process. */
    public boolean loadsProvider() {
        return provider != null && provider.loader() == requester;
    }
}
