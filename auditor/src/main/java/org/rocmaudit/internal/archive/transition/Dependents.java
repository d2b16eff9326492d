package org.rocmaudit.internal.archive.transition;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.Stanza;

/** Finds the source packages that stay, and that an overlay leaves in need of a rebuild or an upload. */
record Dependents(Overlay overlay, Builds builds, Ports ports) {
    List<OverlayReport.Dependent> find() {
        Map<String, List<PortOutlook.Stale>> bySource = ports.outlooks().stream()
                .flatMap(port -> port.stale().stream())
                .filter(stale -> builds.sources().droppedBy(stale.binary()).isEmpty())
                .collect(Collectors.groupingBy(stale -> stale.binary().sourceName()));
        SortedMap<String, OverlayReport.Dependent> found = new TreeMap<>();
        bySource.forEach((source, stale) -> found.put(source, throughBinaries(source, stale)));
        for (PortOutlook.Obstacle obstacle : ports.obstacles().toList()) {
            List<String> lost = obstacle.unmet().stream()
                    .filter(overlay.supersededNames()::contains)
                    .distinct()
                    .toList();
            if (obstacle.binary() == null
                    && !lost.isEmpty()
                    && !overlay.uploadedSources().contains(obstacle.source())) {
                found.computeIfAbsent(obstacle.source(), any -> throughBuildDependencies(obstacle, lost));
            }
        }
        return List.copyOf(found.values());
    }

    /** A source whose packages stay installable, but which can no longer be built. */
    private OverlayReport.Dependent throughBuildDependencies(PortOutlook.Obstacle obstacle, List<String> lost) {
        String whyUpload = whyUpload(obstacle.source(), obstacle.version());
        return new OverlayReport.Dependent(
                obstacle.source(),
                obstacle.version(),
                List.of(),
                lost,
                Map.of(),
                false,
                true,
                whyUpload,
                null,
                List.of());
    }

    private OverlayReport.Dependent throughBinaries(String name, List<PortOutlook.Stale> ofAnyVersion) {
        String version = Collections.max(
                ofAnyVersion.stream()
                        .map(stale -> stale.binary().sourceVersion())
                        .toList(),
                DebianVersion::compare);
        Stanza source = builds.sources().newest(name).orElse(null);
        Map<String, List<SubjectReport.BuildDependency>> architectures = new TreeMap<>();
        SortedSet<String> outOfDateOn = new TreeSet<>();
        SortedSet<String> packages = new TreeSet<>();
        SortedSet<String> lost = new TreeSet<>();
        List<@Nullable String> whyBroken = new ArrayList<>();
        for (PortOutlook.Stale stale : ofAnyVersion) {
            Stanza binary = stale.binary();
            if (!binary.sourceVersion().equals(version)) {
                outOfDateOn.add(binary.architecture());
                continue;
            }
            architectures.computeIfAbsent(
                    binary.architecture(),
                    architecture -> source == null ? List.of() : builds.dependencies(source, architecture));
            packages.add(binary.packageName());
            lost.addAll(stale.lost());
            whyBroken.add(stale.brokenAlready());
        }
        outOfDateOn.removeAll(architectures.keySet());
        boolean multiArchSame = Stream.concat(
                        overlay.before().packages().stream(), builds.packagesOnOtherArchitectures())
                .anyMatch(listed -> listed.text("multi-arch").equals("same")
                        && listed.sourceName().equals(name));
        return new OverlayReport.Dependent(
                name,
                version,
                List.copyOf(packages),
                List.copyOf(lost),
                architectures,
                multiArchSame,
                source != null,
                whyUpload(name, version),
                whyBroken.contains(null) ? null : whyBroken.get(0),
                List.copyOf(outOfDateOn));
    }

    /** Null if a binNMU of the version that was built will do. */
    private @Nullable String whyUpload(String source, String builtVersion) {
        Optional<String> blocked = ports.blockers(overlay).stream()
                .filter(blocker -> blocker.source().equals(source))
                .min(Comparator.comparing(blocker -> !blocker.packages().isEmpty()))
                .map(blocker -> "on " + PlanText.architectures(blocker) + ", " + blocker.why());
        if (blocked.isPresent()) {
            return blocked.get();
        }
        return builds.sources()
                .newest(source)
                .filter(newest -> DebianVersion.compare(newest.version(), builtVersion) > 0)
                .map(newest -> "its version " + newest.version() + " has not been built")
                .orElse(null);
    }
}
