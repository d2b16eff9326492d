package org.rocmaudit.internal.archive.transition;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.Stanza;

/** Puts an overlay's uploads in build order, and finds what each one lacks. */
record Uploads(Overlay overlay, Builds builds, Ports ports) {
    List<OverlayReport.Upload> inBuildOrder() {
        Map<String, Set<String>> buildsAgainst = new HashMap<>();
        Map<String, Set<String>> awaited = ports.joined(PortOutlook::awaited);
        List<String> order = DependencyOrder.of(
                overlay.uploadedSources(),
                source -> buildsAgainst.computeIfAbsent(source, builds::gpuSourcesNeededBy),
                source -> awaited.getOrDefault(source, Set.of()));
        return order.stream().map(this::describe).toList();
    }

    private OverlayReport.Upload describe(String source) {
        Set<String> unmet = ports.obstaclesOf(source)
                .flatMap(obstacle -> obstacle.unmet().stream())
                .collect(Collectors.toSet());
        List<String> leftBehind = overlay.other().packages().stream()
                .filter(listed -> unmet.contains(listed.packageName()) && !overlay.isUploaded(listed))
                .map(Stanza::sourceName)
                .distinct()
                .sorted()
                .toList();
        List<String> going = overlay.going()
                .map(Stanza::packageName)
                .filter(unmet::contains)
                .distinct()
                .sorted()
                .toList();
        return new OverlayReport.Upload(
                source, oldVersion(source), overlay.version(source), leftBehind, going, ports.notBuiltOn(source));
    }

    /** Null for a source that is new to the suite. */
    private @Nullable String oldVersion(String source) {
        return overlay.superseded().stream()
                .filter(old -> old.sourceName().equals(source))
                .map(Stanza::sourceVersion)
                .max(DebianVersion::compare)
                .orElse(null);
    }
}
