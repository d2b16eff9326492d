package org.rocmaudit.internal.archive.transition;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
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

/**
 * Finds, from the indexes alone, the source packages that an overlay leaves with a lost dependency. A dependency is
 * <i>lost</i> if it names a superseded package, and after the uploads nothing meets it but packages that go.
 */
final class Dependents {
    private final Overlay overlay;
    private final Builds builds;
    private final PackageSet resolver;
    /** The packages, on all architectures, whose source is not uploaded. */
    private final List<Stanza> staying;

    Dependents(Overlay overlay, Repository after, PackageSet resolver, Builds builds) {
        this.overlay = overlay;
        this.builds = builds;
        this.resolver = resolver;
        staying = Stream.concat(after.packages().stream(), builds.packagesOnOtherArchitectures())
                .filter(listed -> !overlay.isUploaded(listed))
                .toList();
    }

    /** {@code whyBroken} says why a package cannot be installed even before the uploads. */
    List<OverlayReport.Dependent> find(Function<Stanza, Optional<String>> whyBroken) {
        IndexQuery usersOfSuperseded = IndexQuery.usersOf(overlay.supersededNames());
        Map<String, List<Stanza>> bySource = staying.stream()
                .filter(usersOfSuperseded::matches)
                .filter(binary -> !lostDependencies(List.of(binary)).isEmpty())
                .filter(binary -> builds.sources().droppedBy(binary).isEmpty())
                .collect(Collectors.groupingBy(Stanza::sourceName));
        SortedMap<String, OverlayReport.Dependent> found = new TreeMap<>();
        bySource.forEach((source, binaries) -> found.put(source, throughBinaries(binaries, whyBroken)));
        for (Stanza source : builds.sources().allNewest()) {
            if (!overlay.uploadedSources().contains(source.packageName())
                    && !lostBuildDependencies(source).isEmpty()) {
                found.putIfAbsent(source.packageName(), throughBuildDependencies(source));
            }
        }
        return List.copyOf(found.values());
    }

    /** A source whose packages stay installable, but which can no longer be built. */
    private OverlayReport.Dependent throughBuildDependencies(Stanza source) {
        return new OverlayReport.Dependent(
                source.packageName(),
                source.version(),
                List.of(),
                lostBuildDependencies(source),
                Map.of(),
                false,
                true,
                whyUpload(source, source.version()),
                null,
                List.of());
    }

    private OverlayReport.Dependent throughBinaries(
            List<Stanza> ofAnyVersion, Function<Stanza, Optional<String>> whyBroken) {
        List<Stanza> binaries = SourceIndex.ofNewestVersion(ofAnyVersion);
        String name = binaries.get(0).sourceName();
        String version = binaries.get(0).sourceVersion();
        Stanza source = builds.sources().newest(name).orElse(null);
        Map<String, List<SubjectReport.BuildDependency>> architectures = new TreeMap<>();
        SortedMap<String, String> whyBrokenByPackage = new TreeMap<>();
        for (Stanza binary : binaries) {
            architectures.computeIfAbsent(
                    binary.architecture(),
                    architecture -> source == null ? List.of() : builds.dependencies(source, architecture));
            whyBroken.apply(binary).ifPresent(why -> whyBrokenByPackage.put(binary.packageName(), why));
        }
        List<String> packages =
                binaries.stream().map(Stanza::packageName).distinct().sorted().toList();
        boolean allBrokenAlready = whyBrokenByPackage.keySet().containsAll(packages);
        boolean multiArchSame = staying.stream()
                .anyMatch(listed -> listed.text("multi-arch").equals("same")
                        && listed.sourceName().equals(name));
        List<String> outOfDateOn = ofAnyVersion.stream()
                .map(Stanza::architecture)
                .filter(architecture -> !architectures.containsKey(architecture))
                .distinct()
                .sorted()
                .toList();
        return new OverlayReport.Dependent(
                name,
                version,
                packages,
                List.copyOf(lostDependencies(binaries)),
                architectures,
                multiArchSame,
                source != null,
                source == null ? null : whyUpload(source, version),
                allBrokenAlready ? whyBrokenByPackage.get(packages.get(0)) : null,
                outOfDateOn);
    }

    /** Null if a binNMU of the version that was built will do. */
    private @Nullable String whyUpload(Stanza source, String builtVersion) {
        List<String> lost = lostBuildDependencies(source);
        if (!lost.isEmpty()) {
            return "it build-depends on " + Words.spaced(lost);
        }
        boolean hasNewerVersion = DebianVersion.compare(source.version(), builtVersion) > 0;
        return hasNewerVersion ? "its version " + source.version() + " has not been built" : null;
    }

    /** The lost dependencies and build dependencies that an upload itself has. */
    SortedSet<String> lostByUpload(String source) {
        SortedSet<String> lost = lostDependencies(overlay.binariesOf(source));
        builds.sources().newest(source).ifPresent(entry -> lost.addAll(lostBuildDependencies(entry)));
        return lost;
    }

    private SortedSet<String> lostDependencies(List<Stanza> binaries) {
        SortedSet<String> lost = new TreeSet<>();
        binaries.forEach(binary -> lost.addAll(lostAmong(Relation.dependenciesOf(binary))));
        return lost;
    }

    private List<String> lostBuildDependencies(Stanza source) {
        return lostAmong(Relation.allBuildDependenciesOf(source));
    }

    /** Names each lost dependency by the first of its alternatives that is superseded. */
    private List<String> lostAmong(List<List<Relation>> dependencies) {
        Set<String> lost = new LinkedHashSet<>();
        for (List<Relation> alternatives : dependencies) {
            Optional<String> superseded = alternatives.stream()
                    .map(Relation::name)
                    .filter(overlay.supersededNames()::contains)
                    .findFirst();
            if (superseded.isPresent() && resolver.satisfying(alternatives).allMatch(overlay::goes)) {
                lost.add(superseded.get());
            }
        }
        return List.copyOf(lost);
    }
}
