package org.rocmaudit.internal.audit.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * A subject's answer for some GPUs, with the binary that decides it.
 *
 * @param reason where it would name the processor, it has "this GPU"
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
        List<Obstacle.Cause> causes,
        List<String> limitedBy,
        List<String> runtimes,
        @Nullable String override) {
    private static final String ITSELF = "this GPU";

    /** One for each way in which the subject fares. */
    public static List<GpuAnswer> of(Audit audit) {
        Map<List<Object>, GpuAnswer> answers = new LinkedHashMap<>();
        for (GpuTarget gpu : audit.units().all().isEmpty() ? List.<GpuTarget>of() : audit.gpus()) {
            Reply reply = Reply.to(Machine.of(List.of(gpu)), audit).get(0);
            reply.ruling().verdicts().stream()
                    .max(Comparator.comparing(Verdict::answer).thenComparing(verdict -> verdict.hasOwn(any -> true)))
                    .map(worst -> of(gpu.processor(), reply, worst))
                    .ifPresent(one -> answers.computeIfAbsent(
                                    List.of(one.answer, one.path, one.reason, String.valueOf(one.override)), key -> one)
                            .gpus
                            .add(gpu.processor()));
        }
        return List.copyOf(answers.values());
    }

    private static GpuAnswer of(String gpu, Reply reply, Verdict worst) {
        String reason = worst.reason();
        return new GpuAnswer(
                new ArrayList<>(),
                reply.ruling().answer(),
                worst.place().shippedPath(),
                SupportReport.Binary.word(worst),
                reason.endsWith(" " + gpu) && !reason.contains("built for")
                        ? reason.substring(0, reason.length() - gpu.length()) + ITSELF
                        : reason,
                worst.obstacles().stream()
                        .filter(obstacle ->
                                worst.isOwn(obstacle) || obstacle.cause() == Obstacle.Cause.RUNTIME_INCOMPLETE)
                        .map(Obstacle::cause)
                        .distinct()
                        .toList(),
                worst.limitedBy(),
                worst.unit().callsRuntime() ? List.of(worst.unit().runtime().describe()) : List.of(),
                reply.workingOverride() == null ? null : reply.workingOverride().toString());
    }

    public static Optional<GpuAnswer> among(@Nullable List<GpuAnswer> answers, String gpu) {
        return answers == null
                ? Optional.empty()
                : answers.stream().filter(answer -> answer.gpus.contains(gpu)).findFirst();
    }

    public String reasonOn(String gpu) {
        return reason.endsWith(ITSELF) ? reason.substring(0, reason.length() - ITSELF.length()) + gpu : reason;
    }
}
