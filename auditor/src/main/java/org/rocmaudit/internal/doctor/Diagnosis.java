package org.rocmaudit.internal.doctor;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.subject.VariableEffect;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;

/**
 * The answer, and the first thing that a program would meet.
 *
 * @param problem null for a yes
 */
record Diagnosis(Answer answer, DoctorReport.@Nullable Problem problem) {

    /**
     * All that was found out.
     *
     * @param now the judgement under the user's variables; null if there is no binary to judge
     */
    record Evidence(
            Host host,
            DeviceAccess devices,
            Software software,
            FileTree tree,
            Trials trials,
            Trials.@Nullable Trial now,
            List<String> unread,
            TargetTable table) {}

    /** What is known to fail comes before any doubt, and an unread file before the doubts that it causes. */
    static Diagnosis of(Evidence found) {
        List<Diagnosis> all = Stream.of(
                        ofDevices(found.devices()), ofPython(found), ofUnread(found.unread()), ofSoftware(found))
                .flatMap(Optional::stream)
                .toList();
        return all.stream()
                .filter(each -> each.answer().fails())
                .findFirst()
                .or(() -> all.stream().findFirst())
                .orElse(new Diagnosis(Answer.YES, null));
    }

    private static Diagnosis plain(Answer answer, String cause, String reason, String advice) {
        return new Diagnosis(answer, new DoctorReport.Problem(cause, reason, DoctorReport.Fix.of(advice), List.of()));
    }

    private static Optional<Diagnosis> ofDevices(DeviceAccess devices) {
        return Optional.ofNullable(devices.fix())
                .map(fix -> new Diagnosis(
                        devices.state().answer,
                        new DoctorReport.Problem(
                                Words.label(devices.state()),
                                devices.description(),
                                fix,
                                Symptoms.of(devices.state()))));
    }

    private static Optional<Diagnosis> ofPython(Evidence found) {
        return found.software()
                .danglingPython(found.tree())
                .map(link -> plain(
                        Answer.NO,
                        Words.label(Cause.CANNOT_START),
                        link + " leads to a Python that is gone",
                        "make the environment again, with a Python that is installed"));
    }

    private static Optional<Diagnosis> ofUnread(List<String> unread) {
        return unread.stream()
                .findFirst()
                .map(
                        line -> plain(
                                Answer.UNKNOWN,
                                "unread",
                                line,
                                "install the package of that file again; if the file is sound, see that your user may read it"));
    }

    private static Optional<Diagnosis> ofSoftware(Evidence found) {
        Trials.Trial now = found.now();
        List<Trials.Failure> failures = now == null ? List.of() : now.failures();
        if (now == null || failures.isEmpty()) {
            return now == null || now.answer().fails()
                    ? Optional.of(withoutGpuCode(found.software()))
                    : Optional.empty();
        }
        // Where several GPUs fail alike, the card is the one that the user means.
        Trials.Failure first = failures.stream()
                .filter(failure -> failure.cause() == failures.get(0).cause()
                        && !Doctor.isIntegrated(failure.on().gpu(), found.table()))
                .findFirst()
                .orElse(failures.get(0));
        boolean holdsForAnyGpu =
                first.cause().scope().compareTo(Cause.Scope.GPU_ACCESS) <= 0 && first.cause() != Cause.ENVIRONMENT;
        if (found.host().gpus().isEmpty() && !holdsForAnyGpu) {
            return Optional.empty();
        }
        DoctorReport.Fix fix = new Fixes(found.trials(), now, first, found.software(), found.table()).best();
        return Optional.of(new Diagnosis(
                now.answer(),
                new DoctorReport.Problem(
                        Words.label(first.cause()), reasonOf(first, found), fix, Symptoms.of(first.obstacle()))));
    }

    private static Diagnosis withoutGpuCode(Software software) {
        String cause = Words.label(Cause.NO_GPU_CODE);
        return software.isSystemsRocm()
                ? plain(
                        Answer.NO,
                        cause,
                        "no environment is active, and no ROCm was found",
                        "activate your environment, or name it or your program: rocm-audit doctor PATH")
                : plain(
                        Answer.NO,
                        cause,
                        "nothing in it has code for an AMD GPU, or loads a library that has",
                        "if your GPU software is elsewhere, name that: rocm-audit doctor PATH; otherwise "
                                + Cause.NO_GPU_CODE.userRemedy());
    }

    private static String reasonOf(Trials.Failure failure, Evidence found) {
        Obstacle obstacle = failure.obstacle();
        if (failure.cause() == Cause.COMMAND_NOT_FOLLOWED && found.software().hasScript(found.tree())) {
            return "it is a script for " + obstacle.file() + ", and doctor does not follow scripts";
        }
        String detail = Symptoms.loadFaultOf(obstacle)
                .map(first -> "does not load: " + first.describe())
                .orElse(obstacle.detail().describe());
        String gpu = failure.on().gpu().processor();
        if (obstacle.detail() instanceof VariableEffect effect
                && effect.kind() == VariableEffect.Kind.OVERRIDE_INCOMPATIBLE) {
            return effect.setting() + " makes ROCm treat your " + gpu + " as a " + effect.seen()
                    + ", and such code is not known to work on it";
        }
        if (obstacle.detail() instanceof VariableEffect || obstacle.detail() instanceof FrameworkBuild) {
            return detail;
        }
        if (failure.cause() == Cause.NO_CODE) {
            return obstacle.file() + " has no code for " + gpu + " (" + detail + ")";
        }
        boolean dependsOnGpu = failure.cause().scope().compareTo(Cause.Scope.UNSUPPORTED_GPU) > 0
                && failure.cause().answer().fails();
        return (dependsOnGpu ? "on " + gpu + ", " : "") + obstacle.file() + ": " + detail;
    }
}
