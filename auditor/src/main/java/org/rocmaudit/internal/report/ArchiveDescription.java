package org.rocmaudit.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.judge.verdict.KernelSource;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;

/** Works out what follows from all the subjects of an archive run. */
public final class ArchiveDescription {
    private ArchiveDescription() {}

    public static Report of(
            ArchiveReport.Run run,
            ArchiveReport.Index index,
            @Nullable List<ArchiveReport.Change> pretended,
            List<SubjectReport> subjects,
            List<FindingReport> findings) {
        List<SubjectReport> sorted = subjects.stream()
                .sorted(Comparator.comparing(SubjectReport::name)
                        .thenComparing(SubjectReport::architecture)
                        .thenComparing(SubjectReport::title))
                .toList();
        ArchiveReport archive = new ArchiveReport(
                run,
                index,
                RebuildPlan.of(
                        sorted,
                        requireNonNullElse(index.releaseSuite(), requireNonNullElse(run.suite(), "unstable")),
                        run.expected()),
                pairs(run, sorted),
                pretended);
        return new Report(sorted, findings, archive);
    }

    /** The expected GPUs, or else all those that some package names. */
    private static List<ArchiveReport.TestPair> pairs(ArchiveReport.Run run, List<SubjectReport> subjects) {
        List<String> gpus = Matrix.columns(run.expected().isEmpty() ? subjects : List.of(), run.expected());
        List<ArchiveReport.TestPair> pairs = new ArrayList<>();
        for (SubjectReport subject : subjects) {
            for (String gpu : gpus) {
                Coverage cell = subject.code().coverage().get(gpu);
                // Without verdicts, as in an index-only run or a report of release 0.1.0, what was built has to do.
                boolean runs = subject.verdicts().runsOn() != null
                        ? subject.runsOn(gpu)
                        : cell != null && (cell.isWhole() || cell == Coverage.DECLARED);
                if (runs && gpu.startsWith("gfx") && !GpuTarget.of(gpu).isGeneric()) {
                    Coverage borrowed =
                            subject.code().kernels() == KernelSource.RUN_TIME ? Coverage.RUN_TIME : Coverage.INHERITED;
                    pairs.add(new ArchiveReport.TestPair(
                            subject.name(), subject.architecture(), gpu, requireNonNullElse(cell, borrowed)));
                }
            }
        }
        return pairs;
    }
}
