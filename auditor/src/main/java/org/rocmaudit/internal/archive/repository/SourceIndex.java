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

/** What the Sources index says of some source packages, and so of their binary packages. */
public final class SourceIndex {
    public static final SourceIndex NONE = new SourceIndex(List.of(), List.of());

    private final Map<String, List<Stanza>> byName;
    private final Set<String> built = new HashSet<>();

    public SourceIndex(List<Stanza> sources, List<Stanza> packages) {
        byName =
                sources.stream().collect(Collectors.groupingBy(Stanza::packageName, TreeMap::new, Collectors.toList()));
        packages.stream()
                .filter(binary -> byName.containsKey(binary.sourceName()))
                .forEach(binary -> built.add(binary.sourceName() + " " + binary.sourceVersion()));
    }

    /** The very version that it was built from. */
    public Optional<Stanza> of(Stanza binary) {
        return versions(binary.sourceName())
                .filter(source -> source.version().equals(binary.sourceVersion()))
                .findFirst();
    }

    private Stream<Stanza> versions(String name) {
        return byName.getOrDefault(name, List.of()).stream();
    }

    /** An archive also keeps sources that are only named in Built-Using. */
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
        Optional<String> newest = binaries.stream().map(Stanza::sourceVersion).max(DebianVersion::compare);
        return binaries.stream()
                .filter(binary -> newest.equals(Optional.of(binary.sourceVersion())))
                .toList();
    }

    private static boolean builds(Stanza source, String name) {
        return Relation.names(source.text("binary")).contains(name);
    }

    /** The version of its source that no longer builds it. That counts once it has itself been built. */
    public Optional<String> droppedBy(Stanza binary) {
        return newest(binary.sourceName())
                .filter(source -> DebianVersion.compare(source.version(), binary.sourceVersion()) > 0
                        && source.get("binary").isPresent()
                        && !builds(source, binary.packageName())
                        && built.contains(source.packageName() + " " + source.version()))
                .map(Stanza::version);
    }

    /** Whether the source of this binary also builds that Architecture: all package. */
    public boolean buildsForAll(Stanza binary, String name) {
        return of(binary).stream()
                .flatMap(source -> source.text("package-list").lines())
                .map(Words::split)
                .anyMatch(words -> words.indexOf(name) == 0 && words.contains("arch=all"));
    }
}
