package org.rocmaudit.internal.archive.repository;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.Stanza;

/** A suite's Sources index and its other architectures' Packages, read only when asked for. */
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
        return select(sourcesIndexes(), query).orElse(List.of());
    }

    public List<Stanza> allSources() throws IOException {
        return whole(sourcesIndexes());
    }

    private List<String> sourcesIndexes() {
        return components.isEmpty() ? List.of("Sources") : inComponents("source/Sources");
    }

    /** Empty where the mirror does not carry the architecture. */
    public List<Stanza> allPackages(String architecture) throws IOException {
        List<Stanza> packages = whole(inComponents("binary-" + architecture + "/Packages"));
        Release release = indexes == null ? null : indexes.release().orElse(null);
        if (!packages.isEmpty() && release != null && components.stream().anyMatch(release::hasSeparateIndexForAll)) {
            packages.addAll(whole(inComponents("binary-all/Packages")));
        }
        return packages;
    }

    private List<Stanza> whole(List<String> names) throws IOException {
        List<Stanza> all = new ArrayList<>();
        if (indexes != null) {
            for (String name : names) {
                all.addAll(indexes.whole(name));
            }
        }
        return all;
    }

    /** A text that changes whenever one of the indexes does; empty without a Release file. */
    Optional<String> fingerprint() {
        return Optional.ofNullable(indexes)
                .flatMap(Indexes::release)
                .map(release -> components + " " + new TreeMap<>(release.files()));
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
