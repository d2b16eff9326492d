package org.rocmaudit.internal.archive.transition;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;

/** Orders an overlay's sources, and finds what stands in the way of each. */
record Uploads(Overlay overlay, PackageSet resolver, Builds builds, Dependents dependents) {
    List<OverlayReport.Upload> inBuildOrder() throws IOException {
        PackageSet today = new PackageSet(overlay.superseded().toList());
        Map<String, Set<String>> needs = new HashMap<>();
        Map<String, Set<String>> requires = new HashMap<>();
        Map<String, SortedSet<String>> notBuiltOn = notBuiltOn();
        return DependencyOrder.of(
                        overlay.uploads().keySet(),
                        source -> needs.computeIfAbsent(source, builds::needs),
                        source -> requires.computeIfAbsent(source, any -> requires(source, today)))
                .stream()
                .map(source -> describe(source, List.copyOf(notBuiltOn.getOrDefault(source, new TreeSet<>()))))
                .toList();
    }

    /** The uploads that it build-depends on in a version that the suite does not have. */
    private Set<String> requires(String source, PackageSet today) {
        return builds.sources().newest(source).stream()
                .flatMap(entry -> Relation.anyBuildDependenciesOf(entry).stream())
                .filter(alternatives -> today.meeting(alternatives).findAny().isEmpty())
                .flatMap(resolver::meeting)
                .filter(overlay::isUploaded)
                .map(Stanza::sourceName)
                .collect(Collectors.toSet());
    }

    private Map<String, SortedSet<String>> notBuiltOn() throws IOException {
        Map<String, SortedSet<String>> lacking = new HashMap<>();
        builds.elsewhere()
                .filter(overlay::isUploaded)
                .forEach(listed -> lacking.computeIfAbsent(listed.sourceName(), any -> new TreeSet<>())
                        .add(listed.architecture()));
        IndexQuery uploads = new IndexQuery(overlay.uploads().keySet(), Set.of());
        for (String architecture :
                lacking.values().stream().flatMap(Set::stream).distinct().toList()) {
            for (Stanza listed : overlay.other()
                    .publication()
                    .catalogue()
                    .packages(architecture, uploads)
                    .orElse(List.of())) {
                if (listed.sourceVersion().equals(overlay.version(listed.sourceName()))) {
                    lacking.getOrDefault(listed.sourceName(), new TreeSet<>()).remove(listed.architecture());
                }
            }
        }
        return lacking;
    }

    private OverlayReport.Upload describe(String source, List<String> notBuiltOn) {
        Set<String> unmet = overlay.uploads().getOrDefault(source, List.of()).stream()
                .flatMap(binary -> resolver.resolve(binary).unsatisfied().stream())
                .flatMap(gap -> gap.alternatives().stream())
                .map(Relation::name)
                .collect(Collectors.toSet());
        return new OverlayReport.Upload(
                source,
                overlay.superseded()
                        .filter(old -> old.sourceName().equals(source))
                        .map(Stanza::sourceVersion)
                        .max(DebianVersion::compare)
                        .orElse(null),
                overlay.version(source),
                overlay.other().packages().stream()
                        .filter(listed -> unmet.contains(listed.packageName()) && !overlay.isUploaded(listed))
                        .map(Stanza::sourceName)
                        .distinct()
                        .sorted()
                        .toList(),
                dependents.lostTo(source).stream()
                        .filter(name -> overlay.going()
                                .anyMatch(old -> old.packageName().equals(name)))
                        .toList(),
                notBuiltOn);
    }
}
