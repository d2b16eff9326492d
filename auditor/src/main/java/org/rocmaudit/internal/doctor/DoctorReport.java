package org.rocmaudit.internal.doctor;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ApplicationReport;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;

/**
 * What {@code doctor} says. Every path and value in it has been made fit to publish.
 *
 * @param examined such as "the environment ~/venv"
 * @param problem null for a yes
 * @param unread the files that were needed and could not be read or checked
 */
public record DoctorReport(
        int schema,
        Answer answer,
        String examined,
        @Nullable Problem problem,
        List<Gpu> gpus,
        Devices devices,
        List<ApplicationReport.Framework> frameworks,
        List<Hip> hip,
        Map<String, String> variables,
        List<String> unread) {

    /**
     * The first thing that a program would meet.
     *
     * @param cause the name of a {@link Cause}, or of a state of the devices
     * @param messages what programs print in that case
     */
    public record Problem(String cause, String reason, Fix fix, List<String> messages) {}

    /**
     * What to do.
     *
     * @param command for a shell, if one command does it
     * @param suffices whether the answer was judged to be yes after it; null if that cannot be judged
     */
    public record Fix(
            String advice,
            @Nullable String command,
            @Nullable Boolean suffices) {
        static Fix of(String advice) {
            return new Fix(advice, null, null);
        }
    }

    /** {@code answer} is null for a GPU that a variable hides. */
    public record Gpu(
            int number,
            String product,
            String target,
            @Nullable Answer answer) {}

    public record Devices(DeviceAccess.State state, String description) {}

    /** A HIP that would be loaded. {@code release} is empty if nothing shows it. */
    public record Hip(String path, String release) {}
}
