package org.rocmaudit.internal.audit.view;

import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.result.Cause;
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
        return new RunsCell(Sign.NONE, "");
    }

    /** Whether the owner of this GPU cannot count on the package. */
    public boolean lacks() {
        return kind != Sign.RUNS && kind != Sign.NONE;
    }
}
