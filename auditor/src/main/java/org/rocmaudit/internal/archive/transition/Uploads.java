package org.rocmaudit.internal.archive.transition;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.archive.repository.LazyIndexes;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;

/**
 * Puts an overlay's uploads in build order, and finds what stands in the way of each.
 *
 * @param resolver the packages of the suite after the uploads
 */
record Uploads(Overlay overlay, PackageSet resolver, Builds builds, Dependents dependents) {
    List<OverlayReport.Upload> inBuildOrder() throws IOException {
        PackageSet oldPackages = new PackageSet(overlay.superseded());
        Map<String, Set<String>> buildsAgainst = new HashMap<>();
        Map<String, Set<String>> cannotBuildWithout = new HashMap<>();
        List<String> order = DependencyOrder.of(
                overlay.uploadedSources(),
                source -> buildsAgainst.computeIfAbsent(source, builds::gpuSourcesNeededBy),
                source -> cannotBuildWithout.computeIfAbsent(source, any -> uploadsRequiredBy(source, oldPackages)));
        Set<String> goingNames = overlay.going().map(Stanza::packageName).collect(Collectors.toSet());
        Map<String, SortedSet<String>> unbuiltArchitectures = unbuiltArchitectures();
        List<OverlayReport.Upload> uploads = new ArrayList<>();
        for (String source : order) {
            uploads.add(new OverlayReport.Upload(
                    source,
                    oldVersion(source),
                    overlay.version(source),
                    sourcesLeftBehind(source),
                    dependents.lostByUpload(source).stream()
                            .filter(goingNames::contains)
                            .toList(),
                    List.copyOf(unbuiltArchitectures.getOrDefault(source, new TreeSet<>()))));
        }
        return uploads;
    }

    /** The uploads that a source build-depends on in a version that today's suite does not have. */
    private Set<String> uploadsRequiredBy(String source, PackageSet oldPackages) {
        return builds.sources().newest(source).stream()
                .flatMap(entry -> Relation.allBuildDependenciesOf(entry).stream())
                .filter(alternatives ->
                        oldPackages.satisfying(alternatives).findAny().isEmpty())
                .flatMap(resolver::satisfying)
                .filter(overlay::isUploaded)
                .map(Stanza::sourceName)
                .collect(Collectors.toSet());
    }

    /** For each upload, the other architectures that have its old version and not its new one. */
    private Map<String, SortedSet<String>> unbuiltArchitectures() throws IOException {
        Map<String, SortedSet<String>> unbuilt = new HashMap<>();
        Set<String> architectures = new TreeSet<>();
        for (Stanza old : builds.packagesOnOtherArchitectures()
                .filter(overlay::isUploaded)
                .toList()) {
            unbuilt.computeIfAbsent(old.sourceName(), any -> new TreeSet<>()).add(old.architecture());
            architectures.add(old.architecture());
        }
        LazyIndexes otherSuite = overlay.other().publication().lazyIndexes();
        IndexQuery ofUploads = IndexQuery.ofSources(overlay.uploadedSources());
        for (String architecture : architectures) {
            for (Stanza built : otherSuite.packages(architecture, ofUploads).orElse(List.of())) {
                if (built.sourceVersion().equals(overlay.version(built.sourceName()))) {
                    unbuilt.getOrDefault(built.sourceName(), new TreeSet<>()).remove(built.architecture());
                }
            }
        }
        return unbuilt;
    }

    /** Null for a source that is new to the suite. */
    private @Nullable String oldVersion(String source) {
        return overlay.superseded().stream()
                .filter(old -> old.sourceName().equals(source))
                .map(Stanza::sourceVersion)
                .max(DebianVersion::compare)
                .orElse(null);
    }

    /** The sources of the other suite that an upload's packages depend on, and that are not uploaded themselves. */
    private List<String> sourcesLeftBehind(String source) {
        Set<String> unmetNames = overlay.binariesOf(source).stream()
                .flatMap(binary -> resolver.resolve(binary).unsatisfied().stream())
                .flatMap(dependency -> dependency.alternatives().stream())
                .map(Relation::name)
                .collect(Collectors.toSet());
        if (unmetNames.isEmpty()) {
            return List.of();
        }
        return overlay.other().packages().stream()
                .filter(listed -> unmetNames.contains(listed.packageName()) && !overlay.isUploaded(listed))
                .map(Stanza::sourceName)
                .distinct()
                .sorted()
                .toList();
    }
}
