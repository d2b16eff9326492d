package org.rocmaudit.internal.archive;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.rocmaudit.internal.archive.select.Candidates;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.UsageException;

/** Joins the reports of an archive run's shards. */
public final class ShardMerge {
    private ShardMerge() {}

    public static Report of(List<Report> reports) {
        List<ArchiveReport> shards =
                reports.stream().map(Report::archive).filter(Objects::nonNull).toList();
        if (shards.size() != reports.size()) {
            throw new UsageException("merge takes the JSON reports of 'archive'");
        }
        requireEachShardOnce(shards);
        int packagesRead =
                shards.stream().mapToInt(shard -> shard.run().packagesRead()).sum();
        ArchiveReport.Run run = wholeRun(shards.get(0).run(), packagesRead);
        ArchiveReport.Index index = shards.get(0).index();
        for (ArchiveReport shard : shards) {
            if (!wholeRun(shard.run(), packagesRead).equals(run)
                    || !shard.index().equals(index)) {
                throw new UsageException("the shards differ in their suite, index or options");
            }
        }
        return ArchiveDescription.of(
                run,
                index,
                outlook(shards),
                subjects(reports),
                reports.stream()
                        .flatMap(report -> report.findings().stream())
                        .distinct()
                        .toList());
    }

    /** A merge of only some shards would pass packages that nobody read. */
    private static void requireEachShardOnce(List<ArchiveReport> shards) {
        List<String> given = shards.stream()
                .map(shard -> requireNonNullElse(shard.run().shard(), "1/1"))
                .sorted()
                .toList();
        List<String> wanted = IntStream.rangeClosed(1, shards.size())
                .mapToObj(i -> i + "/" + shards.size())
                .sorted()
                .toList();
        if (!given.equals(wanted)) {
            throw new UsageException(
                    "merge needs each shard of one run exactly once, but was given " + String.join(", ", given));
        }
    }

    /** The run as it would have been without --shard. All shards of one run give the same. */
    private static ArchiveReport.Run wholeRun(ArchiveReport.Run shard, int packagesRead) {
        Map<String, Integer> passedOver = new TreeMap<>(shard.passedOver());
        passedOver.remove(Candidates.OTHER_SHARD);
        return new ArchiveReport.Run(
                shard.suite(), null, shard.indexOnly(), shard.packages(), passedOver, packagesRead, shard.expected());
    }

    private static ArchiveReport.Outlook outlook(List<ArchiveReport> shards) {
        List<List<ArchiveReport.Change>> pretended = shards.stream()
                .map(ArchiveReport::pretended)
                .filter(Objects::nonNull)
                .toList();
        return new ArchiveReport.Outlook(
                pretended.isEmpty()
                        ? null
                        : pretended.stream().flatMap(List::stream).toList(),
                shards.get(0).overlay(),
                shards.stream()
                        .flatMap(shard -> shard.outlook().refusals().stream())
                        .distinct()
                        .toList(),
                shards.stream()
                        .flatMap(shard -> shard.outlook().elsewhere().stream())
                        .toList());
    }

    /** Several shards may report the same unreadable dependency. A report that read a package in full wins. */
    private static List<SubjectReport> subjects(List<Report> reports) {
        Map<String, SubjectReport> subjects = new LinkedHashMap<>();
        for (Report report : reports) {
            for (SubjectReport subject : report.subjects()) {
                subjects.merge(
                        subject.title() + " " + subject.architecture(),
                        subject,
                        (first, second) -> first.complete() ? first : second);
            }
        }
        return List.copyOf(subjects.values());
    }
}
