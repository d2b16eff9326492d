package org.rocmaudit.internal.judge.load.loader;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;

/**
 * One request for a library, such as a DT_NEEDED entry, and its result in one process.
 *
 * @param provider the library that satisfies the request; null if it is missing
 * @param lastAttempt the attempt that ended the search; null if no path had the library, or if it was loaded already
 */
public record Need(
        LoadedObject requester,
        String name,
        @Nullable LoadedObject provider,
        @Nullable Attempt lastAttempt) {
    public boolean isMissing() {
        return provider == null;
    }

    public boolean endsIn(Predicate<Attempt.Outcome> outcome) {
        return lastAttempt != null && outcome.test(lastAttempt.outcome());
    }

    public @Nullable Node file() {
        return provider == null ? null : provider.node();
    }

    /** The library, or else the file that stopped the search. */
    public @Nullable Node endFile() {
        if (provider != null) {
            return provider.node();
        }
        return lastAttempt == null ? null : lastAttempt.file();
    }

    public Link link() {
        return new Link(name, file());
    }

    /** The symbol versions that the provider lacks. If it defines no versions at all, ld.so only warns. */
    public List<String> missingVersions() {
        List<String> defined =
                provider == null ? List.of() : provider.elf().linkage().versionsDefined();
        List<String> needed = requester.elf().linkage().versionsNeeded().getOrDefault(name, List.of());
        return defined.isEmpty() || defined.containsAll(needed)
                ? List.of()
                : needed.stream().filter(version -> !defined.contains(version)).toList();
    }

    /** Whether this request is the one that brought its provider into the process. */
    public boolean loadsProvider() {
        return provider != null
                && provider.loader() == requester
                && provider.found().equals(lastAttempt);
    }

    /** Whether the requester names the library in its dynamic section, as opposed to opening it with dlopen. */
    public boolean isLinked() {
        return requester.elf().linkage().needed().contains(name);
    }
}
