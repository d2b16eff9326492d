package org.rocmaudit.internal.audit.report;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;

/**
 * A subject's answer for some GPUs, with the binary that decides it.
 *
 * @param reason a processor's name at its very end is stored as "this GPU", so that several GPUs can share one answer
 * @param verdict one word: how the kernels are reached if the answer is yes, and otherwise the kind of no
 * @param causes what is wrong with the binary itself
 * @param limitedBy the libraries that stop it
 * @param override for a no, the unofficial setting under which it would run
 */
public record GpuAnswer(
        List<String> gpus,
        Answer answer,
        String path,
        String verdict,
        String reason,
        List<Cause> causes,
        List<String> limitedBy,
        List<String> runtimes,
        @Nullable String override) {
    private static final String PLACEHOLDER = "this GPU";

    /** The stored form of a reason. {@link #reasonOn} undoes it. */
    public static String forAnyGpu(String reason, String gpu) {
        return replaceEnd(reason, " " + gpu, " " + PLACEHOLDER);
    }

    public String reasonOn(String gpu) {
        return replaceEnd(reason, PLACEHOLDER, gpu);
    }

    private static String replaceEnd(String text, String end, String replacement) {
        return text.endsWith(end) ? text.substring(0, text.length() - end.length()) + replacement : text;
    }

    public static Optional<GpuAnswer> among(@Nullable List<GpuAnswer> answers, String gpu) {
        return answers == null
                ? Optional.empty()
                : answers.stream().filter(answer -> answer.gpus.contains(gpu)).findFirst();
    }
}
