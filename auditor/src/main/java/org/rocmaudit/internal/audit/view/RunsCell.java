package org.rocmaudit.internal.audit.view;

import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Sign;

/** One cell of the runs-on view of the matrix. The CI list has the cells that say {@link Sign#RUNS}. */
public record RunsCell(Sign kind, String why) {
    public static RunsCell of(SubjectReport subject, String gpu) {
        GpuAnswer answer = GpuAnswer.among(subject.verdicts().answers(), gpu).orElse(null);
        if (answer != null) {
            String override = answer.override() == null ? "" : "; unofficially, it runs with " + answer.override();
            return new RunsCell(Sign.of(answer.answer(), answer.causes()), answer.reasonOn(gpu) + override);
        }
        boolean isFromEarlyRelease = subject.verdicts().answers() == null && subject.concernsGpus();
        if (!subject.complete() || isFromEarlyRelease) {
            return new RunsCell(Sign.UNKNOWN, "");
        }
        if (subject.isEmptyPromise()) {
            return new RunsCell(Cause.NO_GPU_CODE.sign(), "it declares targets, but has no GPU code");
        }
        // A package without GPU code has no verdict, and may still be impossible to install.
        return Stream.concat(subject.findingsWithKnown().stream(), subject.triaged().overridden().stream())
                .filter(finding -> finding.rule().equals(RuleIds.DEPENDENCY_UNINSTALLABLE))
                .findFirst()
                .map(finding -> new RunsCell(Cause.UNINSTALLABLE.sign(), "cannot be installed: " + finding.message()))
                .orElse(new RunsCell(Sign.NONE, ""));
    }

    /** Whether the owner of a GPU may care. A package that fails to load or install has cells even if it uses none. */
    public static boolean mayUseGpu(SubjectReport subject) {
        if (!subject.complete() || subject.code().kernels() != KernelSource.NONE || subject.isEmptyPromise()) {
            return true;
        }
        SubjectReport.Libraries needed = subject.closure();
        return needed != null
                && Stream.of(needed.resolved(), needed.external(), needed.notFound())
                        .flatMap(List::stream)
                        .anyMatch(library -> LibraryRole.isRocm(library));
    }

    /** Whether the owner of this GPU cannot count on the package. */
    public boolean lacks() {
        return kind != Sign.RUNS && kind != Sign.NONE;
    }
}
