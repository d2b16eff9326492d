package org.rocmaudit.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;

/** Works out what follows from all the subjects of an archive run. */
public final class ArchiveDescription {
    private ArchiveDescription() {}

    public static Report of(ArchiveReport.Run run, List<SubjectReport> subjects, List<FindingReport> findings) {
        List<SubjectReport> sorted = subjects.stream()
                .sorted(Comparator.comparing(SubjectReport::name)
                        .thenComparing(SubjectReport::architecture)
                        .thenComparing(SubjectReport::title))
                .toList();
        ArchiveReport archive = new ArchiveReport(
                run, RebuildPlan.of(sorted, requireNonNullElse(run.suite(), "unstable")), pairs(run, sorted));
        return new Report(Report.SCHEMA, sorted, findings, archive);
    }

    /** The expected GPUs, or else all those that some package names. */
    private static List<ArchiveReport.TestPair> pairs(ArchiveReport.Run run, List<SubjectReport> subjects) {
        List<String> gpus = Matrix.columns(run.expected().isEmpty() ? subjects : List.of(), run.expected());
        List<ArchiveReport.TestPair> pairs = new ArrayList<>();
        for (SubjectReport subject : subjects) {
            for (String gpu : gpus) {
                Coverage cell = subject.code().coverage().get(gpu);
                if (cell != null
                        && ((cell.isWhole() && !subject.failsOn(gpu)) || (run.indexOnly() && cell == Coverage.DECLARED))
                        && gpu.startsWith("gfx")
                        && !GpuTarget.of(gpu).isGeneric()) {
                    pairs.add(new ArchiveReport.TestPair(subject.name(), subject.architecture(), gpu, cell));
                }
            }
        }
        return pairs;
    }
}
