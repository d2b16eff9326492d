package org.rocmaudit.internal.read.apt;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Stanza;

/**
 * What a repository says of itself.
 *
 * @param suite the name in its Release file, which is the one that wanna-build knows
 * @param shippers the packages that have a library of some name
 * @param optIn whether apt takes a package from it only when told to, as from backports
 */
public record Publication(
        @Nullable String suite,
        @Nullable String date,
        boolean optIn,
        boolean ofDebian,
        Sources sources,
        Function<String, List<String>> shippers) {
    static final Publication NONE = ofSeveral(List.of());

    /** Reads the source packages with some names; empty where there is no index of them. */
    @FunctionalInterface
    public interface Sources {
        Optional<List<Stanza>> named(SortedSet<String> names) throws IOException;
    }

    static Publication ofSeveral(List<Publication> parts) {
        return new Publication(
                null,
                null,
                false,
                false,
                names -> Optional.empty(),
                library -> parts.stream()
                        .flatMap(part -> part.shippers.apply(library).stream())
                        .distinct()
                        .toList());
    }

    static Publication of(Indexes indexes, List<String> sourceIndexes, List<String> contentsIndexes) {
        Shippers shippers = new Shippers(indexes, contentsIndexes);
        Release release = indexes.release().orElse(null);
        Sources sources = names -> {
            List<List<Stanza>> found = new ArrayList<>();
            for (String index : sourceIndexes) {
                indexes.sources(index, names).ifPresent(found::add);
            }
            return found.isEmpty()
                    ? Optional.empty()
                    : Optional.of(found.stream().flatMap(List::stream).toList());
        };
        return release == null
                ? new Publication(null, null, false, false, sources, shippers)
                : new Publication(
                        release.fields().get("Suite").orElse(null),
                        release.date(),
                        release.fields().text("NotAutomatic").equalsIgnoreCase("yes"),
                        release.fields().text("Label").equals("Debian"),
                        sources,
                        shippers);
    }
}
