package org.rocmaudit.internal.archive;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.select.Candidates;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.UsageException;

/** Joins the reports of an archive run's shards. */
public final class ShardMerge {
    private ShardMerge() {}

    /** Each shard must be there exactly once: a merge of some would pass packages that nobody read. */
    public static Report of(List<Report> reports) {
        List<ArchiveReport.Run> parts = reports.stream()
                .flatMap(report -> Stream.ofNullable(report.archive()))
                .map(ArchiveReport::run)
                .toList();
        if (parts.size() != reports.size()) {
            throw new UsageException("merge takes the JSON reports of 'archive'");
        }
        ArchiveReport.Run first = parts.get(0);
        List<String> shards = parts.stream()
                .map(part -> requireNonNullElse(part.shard(), "1/1"))
                .sorted()
                .toList();
        List<String> wanted = IntStream.rangeClosed(1, parts.size())
                .mapToObj(i -> i + "/" + parts.size())
                .sorted()
                .toList();
        if (!shards.equals(wanted)) {
            throw new UsageException(
                    "merge needs each shard of one run exactly once, but was given " + String.join(", ", shards));
        }
        if (parts.stream().map(ShardMerge::run).distinct().count() != 1
                || reports.stream()
                                .map(report ->
                                        Objects.requireNonNull(report.archive()).index())
                                .distinct()
                                .count()
                        != 1) {
            throw new UsageException("the shards differ in their suite, index or options");
        }
        // Several shards may report the same broken dependency.
        Map<String, SubjectReport> subjects = new LinkedHashMap<>();
        reports.stream()
                .flatMap(report -> report.subjects().stream())
                .forEach(subject -> subjects.merge(
                        subject.title() + " " + subject.architecture(), subject, (a, b) -> a.complete() ? a : b));
        List<ArchiveReport.Outlook> outlooks = reports.stream()
                .map(report -> Objects.requireNonNull(report.archive()).outlook())
                .toList();
        List<List<ArchiveReport.Change>> pretended = outlooks.stream()
                .flatMap(outlook -> Stream.ofNullable(outlook.pretended()))
                .toList();
        int read = parts.stream().mapToInt(ArchiveReport.Run::packagesRead).sum();
        return ArchiveDescription.of(
                new ArchiveReport.Run(
                        first.suite(),
                        null,
                        first.indexOnly(),
                        first.packages(),
                        passedOver(first),
                        read,
                        first.expected()),
                Objects.requireNonNull(reports.get(0).archive()).index(),
                new ArchiveReport.Outlook(
                        pretended.isEmpty()
                                ? null
                                : pretended.stream().flatMap(List::stream).toList(),
                        outlooks.get(0).overlay(),
                        outlooks.stream()
                                .flatMap(outlook -> outlook.refusals().stream())
                                .distinct()
                                .toList()),
                List.copyOf(subjects.values()),
                reports.stream()
                        .flatMap(report -> report.findings().stream())
                        .distinct()
                        .toList());
    }

    private static List<Object> run(ArchiveReport.Run part) {
        return List.of(
                String.valueOf(part.suite()), part.indexOnly(), part.packages(), part.expected(), passedOver(part));
    }

    private static Map<String, Integer> passedOver(ArchiveReport.Run part) {
        Map<String, Integer> reasons = new TreeMap<>(part.passedOver());
        reasons.remove(Candidates.OTHER_SHARD);
        return reasons;
    }
}
