package org.rocmaudit.internal.archive.transition;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Words;

/** Finds, from the indexes alone, the source packages that an overlay leaves with a dependency that nothing meets. */
final class Dependents {
    private final Overlay overlay;
    private final Builds builds;
    private final Set<String> superseded;
    private final PackageSet resolver;

    private final List<Stanza> staying;

    Dependents(Overlay overlay, Repository after, PackageSet resolver, Builds builds) {
        this.overlay = overlay;
        this.builds = builds;
        superseded = overlay.supersededNames();
        this.resolver = resolver;
        staying = Stream.concat(after.packages().stream(), builds.elsewhere())
                .filter(listed -> !overlay.isUploaded(listed))
                .toList();
    }

    /** {@code broken} says why a package cannot be installed in the suite as it is. */
    List<OverlayReport.Dependent> find(Function<Stanza, Optional<String>> broken) {
        IndexQuery touched = IndexQuery.usersOf(superseded);
        Map<String, List<Stanza>> bySource = staying.stream()
                .filter(listed -> touched.matches(listed)
                        && !lost(Relation.dependenciesOf(listed)).isEmpty()
                        && builds.sources().droppedBy(listed).isEmpty())
                .collect(Collectors.groupingBy(Stanza::sourceName));
        SortedMap<String, OverlayReport.Dependent> found = new TreeMap<>();
        bySource.forEach((source, binaries) -> found.put(source, of(binaries, broken)));
        builds.sources()
                .allNewest()
                .filter(source -> !overlay.uploads().containsKey(source.packageName())
                        && !lostToBuild(source).isEmpty())
                .forEach(source -> found.putIfAbsent(
                        source.packageName(),
                        new OverlayReport.Dependent(
                                source.packageName(),
                                source.version(),
                                List.of(),
                                lostToBuild(source),
                                Map.of(),
                                false,
                                true,
                                whyUpload(source, List.of()),
                                null,
                                List.of())));
        return List.copyOf(found.values());
    }

    private OverlayReport.Dependent of(List<Stanza> ofAnyVersion, Function<Stanza, Optional<String>> broken) {
        List<Stanza> binaries = SourceIndex.ofNewestVersion(ofAnyVersion);
        Map<String, String> whyBroken = new TreeMap<>();
        binaries.forEach(binary -> broken.apply(binary).ifPresent(why -> whyBroken.put(binary.packageName(), why)));
        Stanza first = binaries.get(0);
        Stanza source = builds.sources().newest(first.sourceName()).orElse(null);
        Map<String, List<SubjectReport.BuildDependency>> architectures = new TreeMap<>();
        binaries.forEach(binary -> architectures.computeIfAbsent(
                binary.architecture(), name -> source == null ? List.of() : builds.dependencies(source, name)));
        return new OverlayReport.Dependent(
                first.sourceName(),
                first.sourceVersion(),
                binaries.stream().map(Stanza::packageName).distinct().sorted().toList(),
                binaries.stream()
                        .flatMap(binary -> lost(Relation.dependenciesOf(binary)).stream())
                        .distinct()
                        .sorted()
                        .toList(),
                architectures,
                staying.stream()
                        .anyMatch(listed -> listed.text("multi-arch").equals("same")
                                && listed.sourceName().equals(first.sourceName())),
                source != null,
                whyUpload(source, binaries),
                binaries.stream().map(Stanza::packageName).allMatch(whyBroken::containsKey)
                        ? whyBroken.values().iterator().next()
                        : null,
                ofAnyVersion.stream()
                        .map(Stanza::architecture)
                        .filter(name -> !architectures.containsKey(name))
                        .distinct()
                        .sorted()
                        .toList());
    }

    private @Nullable String whyUpload(@Nullable Stanza source, List<Stanza> binaries) {
        if (source != null && !lostToBuild(source).isEmpty()) {
            return "it build-depends on " + Words.spaced(lostToBuild(source));
        }
        return source != null
                        && DebianVersion.compare(
                                        source.version(), binaries.get(0).sourceVersion())
                                > 0
                ? "its version " + source.version() + " has not been built"
                : null;
    }

    private List<String> lostToBuild(Stanza source) {
        return lost(Relation.anyBuildDependenciesOf(source));
    }

    /** What an upload needs, to be built or installed, of that which goes. */
    List<String> lostTo(String upload) {
        return Stream.concat(
                        builds.sources().newest(upload).stream().map(this::lostToBuild),
                        overlay.uploads().getOrDefault(upload, List.of()).stream()
                                .map(binary -> lost(Relation.dependenciesOf(binary))))
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }

    private List<String> lost(List<List<Relation>> dependencies) {
        return dependencies.stream()
                .flatMap(alternatives -> alternatives.stream()
                        .map(Relation::name)
                        .filter(superseded::contains)
                        .limit(1)
                        .filter(any -> resolver.meeting(alternatives).allMatch(overlay::goes)))
                .distinct()
                .toList();
    }
}
