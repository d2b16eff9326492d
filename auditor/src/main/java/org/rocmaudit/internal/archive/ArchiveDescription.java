package org.rocmaudit.internal.archive;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.transition.RebuildPlan;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Puts an archive run's report together, and adds the rebuild plan and the CI list that follow from it. */
public final class ArchiveDescription {
    private ArchiveDescription() {}

    public static Report of(
            ArchiveReport.Run run,
            ArchiveReport.Index index,
            ArchiveReport.Outlook outlook,
            List<SubjectReport> subjects,
            List<FindingReport> findings) {
        List<SubjectReport> sorted = subjects.stream()
                .sorted(Comparator.comparing(SubjectReport::name)
                        .thenComparing(SubjectReport::architecture)
                        .thenComparing(SubjectReport::title))
                .toList();
        ArchiveReport unplanned = new ArchiveReport(run, index, List.of(), List.of(), outlook);
        ArchiveReport archive = new ArchiveReport(
                run,
                index,
                RebuildPlan.of(sorted, unplanned),
                testPairs(new Report(sorted, findings, unplanned), run),
                outlook);
        return new Report(sorted, findings, archive);
    }

    /** The CI list: each package with each GPU that it runs on, of the expected GPUs or else of all in the matrix. */
    private static List<ArchiveReport.TestPair> testPairs(Report report, ArchiveReport.Run run) {
        List<String> gpus = run.expected().isEmpty()
                ? Matrix.of(report).gpus()
                : Matrix.processors(run.expected().stream().map(GpuTarget::processorOf))
                        .toList();
        List<ArchiveReport.TestPair> testPairs = new ArrayList<>();
        for (SubjectReport subject : report.subjects()) {
            for (String gpu : gpus) {
                Coverage cell = subject.code().coverage().get(gpu);
                if (isWorthTesting(subject, gpu, cell)) {
                    Coverage borrowed =
                            subject.code().kernels() == KernelSource.RUN_TIME ? Coverage.RUN_TIME : Coverage.INHERITED;
                    testPairs.add(new ArchiveReport.TestPair(
                            subject.name(),
                            subject.architecture(),
                            gpu,
                            requireNonNullElse(cell, borrowed),
                            subject.version()));
                }
            }
        }
        return testPairs;
    }

    private static boolean isWorthTesting(SubjectReport subject, String gpu, @Nullable Coverage built) {
        RunsOn runsOn = subject.verdicts().runsOn();
        if (runsOn == null) {
            // Index-only runs and reports of release 0.1.0 have no verdicts, so the targets decide.
            return built != null && (built.isWhole() || built == Coverage.DECLARED);
        }
        if (subject.verdicts().answers() == null) {
            return runsOn.gpus().contains(gpu);
        }
        return RunsCell.of(subject, gpu).kind() == Sign.RUNS;
    }
}
