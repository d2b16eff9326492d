package org.rocmaudit.internal.archive.repository;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Words;

/** Looks up source packages in the part of a Sources index that was read. */
public final class SourceIndex {
    public static final SourceIndex NONE = new SourceIndex(List.of(), List.of());

    private final Map<String, List<Stanza>> byName;
    /** "SOURCE VERSION" of each source version that has a binary package in the suite. */
    private final Set<String> builtVersions = new HashSet<>();

    public SourceIndex(List<Stanza> sources, List<Stanza> packages) {
        byName =
                sources.stream().collect(Collectors.groupingBy(Stanza::packageName, TreeMap::new, Collectors.toList()));
        packages.stream()
                .filter(binary -> byName.containsKey(binary.sourceName()))
                .forEach(binary -> builtVersions.add(binary.sourceName() + " " + binary.sourceVersion()));
    }

    /** The source, in the very version that the binary was built from. */
    public Optional<Stanza> of(Stanza binary) {
        return versions(binary.sourceName())
                .filter(source -> source.version().equals(binary.sourceVersion()))
                .findFirst();
    }

    private Stream<Stanza> versions(String name) {
        return byName.getOrDefault(name, List.of()).stream();
    }

    /** Skips the versions that the archive keeps only because a Built-Using names them. */
    public Optional<Stanza> newest(String name) {
        return versions(name)
                .filter(source -> !source.text("extra-source-only").equals("yes"))
                .max(Comparator.comparing(Stanza::version, DebianVersion::compare));
    }

    public List<Stanza> allNewest() {
        return byName.keySet().stream().flatMap(name -> newest(name).stream()).toList();
    }

    /** Of the binaries of one source, those that its newest version made. */
    public static List<Stanza> ofNewestVersion(List<Stanza> binaries) {
        String newest = binaries.stream()
                .map(Stanza::sourceVersion)
                .max(DebianVersion::compare)
                .orElse("");
        return binaries.stream()
                .filter(binary -> binary.sourceVersion().equals(newest))
                .toList();
    }

    /**
     * If the binary is cruft, the newer version of its source that no longer builds it. A version that has not
     * itself been built yet makes no cruft.
     */
    public Optional<String> droppedBy(Stanza binary) {
        Stanza source = newest(binary.sourceName()).orElse(null);
        if (source == null || DebianVersion.compare(source.version(), binary.sourceVersion()) <= 0) {
            return Optional.empty();
        }
        boolean omitsBinary = source.get("binary").isPresent()
                && !Relation.names(source.text("binary")).contains(binary.packageName());
        boolean isBuilt = builtVersions.contains(source.packageName() + " " + source.version());
        return omitsBinary && isBuilt ? Optional.of(source.version()) : Optional.empty();
    }

    /** Whether the source of this binary also builds an Architecture: all package with this name. */
    public boolean buildsForAll(Stanza binary, String name) {
        return of(binary)
                .flatMap(source -> architecturesOf(name, source))
                .orElse(List.of())
                .contains("all");
    }

    /** The architectures that a source's Package-List gives for one of its binaries. */
    public static Optional<List<String>> architecturesOf(String binary, Stanza source) {
        return source.text("package-list")
                .lines()
                .map(Words::split)
                .filter(words -> words.indexOf(binary) == 0)
                .flatMap(List::stream)
                .filter(word -> word.startsWith("arch="))
                .map(word -> Words.fields(word.substring("arch=".length()), ','))
                .findFirst();
    }
}
