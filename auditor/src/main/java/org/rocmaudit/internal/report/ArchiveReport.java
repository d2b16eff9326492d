package org.rocmaudit.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Coverage;

/**
 * What an archive run adds to a report.
 *
 * @param shard "I/N", or null for a whole run
 * @param rebuilds in dependency order
 */
public record ArchiveReport(
        @Nullable String suite,
        @Nullable String shard,
        boolean indexOnly,
        int packages,
        Map<String, Integer> passedOver,
        int packagesRead,
        List<String> expected,
        List<SourceRebuild> rebuilds,
        List<TestPair> ciPairs) {

    /** One source package to rebuild. Its nmu line is null where a binNMU cannot do it. */
    public record SourceRebuild(
            String source,
            String version,
            List<String> architectures,
            List<String> packages,
            List<String> targets,
            @Nullable String nmu) {}

    /** A package and a GPU on which it claims to run. */
    public record TestPair(String name, String architecture, String gpu, Coverage through) {}

    /** The whole report, with everything that follows from the subjects worked out afresh. */
    public Report over(List<SubjectReport> subjects, List<Finding> findings) {
        List<SubjectReport> sorted = subjects.stream()
                .sorted(Comparator.comparing(SubjectReport::name)
                        .thenComparing(SubjectReport::architecture)
                        .thenComparing(SubjectReport::title))
                .toList();
        ArchiveReport archive = new ArchiveReport(
                suite,
                shard,
                indexOnly,
                packages,
                passedOver,
                packagesRead,
                expected,
                RebuildPlan.of(sorted, requireNonNullElse(suite, "unstable")),
                pairs(sorted));
        return new Report(Report.SCHEMA, sorted, findings, archive);
    }

    /** The expected GPUs, or else all those that some package names. */
    private List<TestPair> pairs(List<SubjectReport> subjects) {
        List<String> gpus =
                expected.isEmpty() ? Matrix.columns(subjects, List.of()) : Matrix.columns(List.of(), expected);
        List<TestPair> pairs = new ArrayList<>();
        for (SubjectReport subject : subjects) {
            for (String gpu : gpus) {
                Coverage cell = subject.coverage().get(gpu);
                if (cell != null
                        && (cell.runs() || (indexOnly && cell == Coverage.DECLARED))
                        && gpu.startsWith("gfx")
                        && !GpuTarget.of(gpu).isGeneric()) {
                    pairs.add(new TestPair(subject.name(), subject.architecture(), gpu, cell));
                }
            }
        }
        return pairs;
    }
}
