package org.rocmaudit.internal.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.read.deb.DebianVersion;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** Orders the source packages that lack an expected target, dependencies first, as wanna-build lines. */
final class RebuildPlan {
    /** A line goes into a command mail, so nothing from a package may add a word or a line to it. */
    private static final Pattern SAFE_WORD = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.+:~/-]*");

    private RebuildPlan() {}

    static List<ArchiveReport.SourceRebuild> of(List<SubjectReport> subjects, String suite) {
        SortedMap<String, List<SubjectReport>> bySource = new TreeMap<>();
        Map<String, Set<String>> needs = new HashMap<>();
        for (SubjectReport subject : subjects) {
            SubjectReport.Debian debian = subject.debian();
            if (debian != null && !subject.code().lacking().isEmpty()) {
                bySource.computeIfAbsent(debian.source(), source -> new ArrayList<>())
                        .add(subject);
                needs.computeIfAbsent(debian.source(), source -> new HashSet<>())
                        .addAll(debian.sourcesNeeded());
            }
        }
        List<ArchiveReport.SourceRebuild> plan = new ArrayList<>();
        while (!bySource.isEmpty()) {
            // In a cycle nothing is free of waiting, and the one that waits for the fewest goes first.
            String next = Collections.min(
                    bySource.keySet(),
                    Comparator.comparingLong(source -> needs.getOrDefault(source, Set.of()).stream()
                            .filter(other -> !other.equals(source) && bySource.containsKey(other))
                            .count()));
            plan.add(describe(next, requireNonNull(bySource.remove(next)), suite));
        }
        return plan;
    }

    private static ArchiveReport.SourceRebuild describe(String source, List<SubjectReport> binaries, String suite) {
        String version = binaries.stream()
                .map(each -> requireNonNull(each.debian()).sourceVersion())
                .max(DebianVersion::compare)
                .orElseThrow();
        List<String> architectures = binaries.stream()
                .map(SubjectReport::architecture)
                .distinct()
                .sorted()
                .toList();
        List<String> targets = binaries.stream()
                .flatMap(each -> each.code().lacking().stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        List<String> buildable =
                architectures.stream().filter(name -> !name.equals("all")).toList();
        boolean safe = Stream.of(List.of(source, version, suite), buildable, targets)
                .flatMap(List::stream)
                .allMatch(word -> SAFE_WORD.matcher(word).matches());
        String nmu = buildable.isEmpty() || !safe
                ? null
                : "nmu " + source + "_" + version + " . " + Words.spaced(buildable) + " . " + suite
                        + " . -m \"Rebuild for " + Words.spaced(targets) + "\"";
        return new ArchiveReport.SourceRebuild(
                source,
                version,
                architectures,
                binaries.stream().map(SubjectReport::name).distinct().toList(),
                targets,
                nmu);
    }
}
