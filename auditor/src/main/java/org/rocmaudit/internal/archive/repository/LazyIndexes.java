package org.rocmaudit.internal.archive.repository;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.Stanza;

/** A suite's Sources index and its other architectures' Packages, read only in part and only when asked for. */
public final class LazyIndexes {
    static final LazyIndexes NONE = new LazyIndexes(null, List.of());

    private final @Nullable Indexes indexes;
    private final List<String> components;

    /** A flat repository has no components. */
    LazyIndexes(@Nullable Indexes indexes, List<String> components) {
        this.indexes = indexes;
        this.components = components;
    }

    public List<Stanza> sources(IndexQuery query) throws IOException {
        return select(components.isEmpty() ? List.of("Sources") : inComponents("source/Sources"), query)
                .orElse(List.of());
    }

    /** The architectures that the Release file names; none for a flat repository. */
    public List<String> architectures() {
        if (indexes == null || components.isEmpty()) {
            return List.of();
        }
        return indexes.release().map(Release::architectures).orElse(List.of()).stream()
                .filter(name -> !name.equals("all") && !name.equals("source"))
                .toList();
    }

    /** Empty where the mirror does not carry the architecture. */
    public Optional<List<Stanza>> packages(String architecture, IndexQuery query) throws IOException {
        return select(inComponents("binary-" + architecture + "/Packages"), query);
    }

    private List<String> inComponents(String name) {
        return components.stream().map(component -> component + "/" + name).toList();
    }

    /** Empty only if none of the named indexes exists. */
    private Optional<List<Stanza>> select(List<String> names, IndexQuery query) throws IOException {
        List<List<Stanza>> found = new ArrayList<>();
        if (indexes != null) {
            for (String name : names) {
                indexes.select(name, query).ifPresent(found::add);
            }
        }
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(found.stream().flatMap(List::stream).toList());
    }
}
