package org.rocmaudit.internal.archive.transition;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.repository.LazyIndexes;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Words;

/** What an overlay does to every architecture of the suite. */
record Ports(List<PortOutlook> outlooks) {
    /** An architecture's whole index is large, so only one is held at a time, and none if the result is cached. */
    static Ports of(Overlay overlay, FactsCache cache) throws IOException {
        List<Repository> suites = List.of(overlay.before(), overlay.other());
        return Repository.cached(
                suites, overlay.uploadedSources().toString(), Ports.class, cache, () -> check(overlay));
    }

    private static Ports check(Overlay overlay) throws IOException {
        SortedSet<String> audited = overlay.after().architectures();
        LazyIndexes suite = overlay.before().publication().lazyIndexes();
        List<Stanza> sources = new ArrayList<>(suite.allSources());
        sources.removeIf(overlay::isUploaded);
        sources.addAll(overlay.sources());
        List<Stanza> newest = new SourceIndex(sources, List.of()).allNewest();
        SortedSet<String> architectures = new TreeSet<>(audited);
        architectures.addAll(suite.architectures());
        List<PortOutlook> outlooks = new ArrayList<>();
        for (String architecture : architectures) {
            boolean isAudited = audited.contains(architecture);
            List<Stanza> packages = packages(overlay.before(), architecture, isAudited);
            if (!packages.isEmpty()) {
                List<Stanza> built = packages(overlay.other(), architecture, isAudited).stream()
                        .filter(overlay::isOfUploadedVersion)
                        .toList();
                Port port = new Port(overlay, architecture, packages, built);
                outlooks.add(PortCheck.of(overlay, port, newest, isAudited && architecture.equals(audited.first())));
            }
        }
        return new Ports(outlooks);
    }

    private static List<Stanza> packages(Repository suite, String architecture, boolean isAudited) throws IOException {
        if (!isAudited) {
            return suite.publication().lazyIndexes().allPackages(architecture);
        }
        return suite.withSupporting().stream()
                .filter(listed -> List.of("all", architecture).contains(listed.architecture()))
                .toList();
    }

    Stream<PortOutlook.Obstacle> obstacles() {
        return outlooks.stream().flatMap(port -> port.obstacles().stream());
    }

    Stream<PortOutlook.Obstacle> obstaclesOf(String source) {
        return obstacles().filter(obstacle -> obstacle.source().equals(source));
    }

    /** Joins what the architectures have for each key. */
    SortedMap<String, Set<String>> joined(Function<PortOutlook, Map<String, Set<String>>> part) {
        SortedMap<String, Set<String>> all = new TreeMap<>();
        for (PortOutlook port : outlooks) {
            part.apply(port)
                    .forEach((key, values) ->
                            all.computeIfAbsent(key, any -> new TreeSet<>()).addAll(values));
        }
        return all;
    }

    /** For each thing that some architectures have, those architectures. */
    private <T> Map<T, List<String>> architecturesBy(Function<PortOutlook, Collection<T>> things) {
        Map<T, List<String>> architectures = new LinkedHashMap<>();
        for (PortOutlook port : outlooks) {
            for (T thing : things.apply(port)) {
                architectures.computeIfAbsent(thing, any -> new ArrayList<>()).add(port.architecture());
            }
        }
        return architectures;
    }

    List<String> notBuiltOn(String source) {
        return architecturesBy(PortOutlook::notBuilt).getOrDefault(source, List.of());
    }

    /** The uploads come first. A source's obstacles are one blocker where they have the same reason. */
    List<OverlayReport.Blocker> blockers(Overlay overlay) {
        record Alike(String source, String version, boolean isBuild, String why) {}
        Map<Alike, List<PortOutlook.Obstacle>> groups = obstacles()
                .collect(Collectors.groupingBy(
                        each -> new Alike(each.source(), each.version(), each.binary() == null, each.why()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<OverlayReport.Blocker> blockers = new ArrayList<>();
        groups.forEach((alike, group) -> blockers.add(new OverlayReport.Blocker(
                alike.source(),
                alike.version(),
                group.stream()
                        .map(PortOutlook.Obstacle::architecture)
                        .distinct()
                        .sorted()
                        .toList(),
                group.stream()
                        .flatMap(each -> Stream.ofNullable(each.binary()))
                        .distinct()
                        .toList(),
                alike.why())));
        blockers.sort(Comparator.comparing((OverlayReport.Blocker each) ->
                        !overlay.uploadedSources().contains(each.source()))
                .thenComparing(OverlayReport.Blocker::source));
        return blockers;
    }

    List<OverlayReport.RemovalRequest> removalRequests() {
        return architecturesBy(port -> port.dropped().entrySet()).entrySet().stream()
                .map(each -> new OverlayReport.RemovalRequest(
                        each.getKey().getKey(), each.getKey().getValue(), each.getValue()))
                .sorted(Comparator.comparing(OverlayReport.RemovalRequest::source))
                .toList();
    }

    /** A relation is limited to its architectures where binNMUs have given a package different versions. */
    Map<String, List<String>> breaks() {
        Map<String, List<String>> breaks = new TreeMap<>();
        joined(PortOutlook::breaks).forEach((hip, relations) -> {
            Map<String, List<String>> architectures =
                    architecturesBy(port -> port.breaks().getOrDefault(hip, Set.of()));
            List<String> names = Relation.names(String.join(",", relations));
            List<String> field = new ArrayList<>();
            for (String relation : relations) {
                boolean varies =
                        Collections.frequency(names, Relation.names(relation).get(0)) > 1;
                field.add(relation
                        + (varies ? " [" + Words.spaced(architectures.getOrDefault(relation, List.of())) + "]" : ""));
            }
            breaks.put(hip, field);
        });
        return breaks;
    }
}
