package org.rocmaudit.internal.archive.repository;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.subject.Dependencies;

/**
 * What a repository publishes besides its package list: the Release file's data, and the further indexes.
 *
 * @param suite the name in its Release file, which is the one that wanna-build knows
 * @param shippers from a library's file name to the packages that ship it
 */
public record Publication(
        @Nullable String suite,
        @Nullable String date,
        boolean ofDebian,
        LazyIndexes lazyIndexes,
        Function<String, List<Dependencies.Shipper>> shippers) {
    static final Publication NONE = ofSeveral(List.of());

    /** For apt's sources together, which share no suite or date. */
    static Publication ofSeveral(List<Publication> parts) {
        return new Publication(
                null,
                null,
                false,
                LazyIndexes.NONE,
                library -> parts.stream()
                        .flatMap(part -> part.shippers.apply(library).stream())
                        .distinct()
                        .toList());
    }

    static Publication of(Indexes indexes, List<String> components, List<String> contentsIndexes) {
        ContentsIndex shippers = new ContentsIndex(indexes, contentsIndexes);
        Release release = indexes.release().orElse(null);
        LazyIndexes lazyIndexes = new LazyIndexes(indexes, components);
        return release == null
                ? new Publication(null, null, false, lazyIndexes, shippers)
                : new Publication(
                        release.fields().get("Suite").orElse(null),
                        release.date(),
                        release.fields().text("Label").equals("Debian"),
                        lazyIndexes,
                        shippers);
    }
}
